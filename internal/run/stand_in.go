package run

import (
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/dispatch"
	"github.com/devmath-go/devmath/internal/formula"
)

// Kernels take a tile's values of each port as one stretch of memory. A position has no memory, and the rows
// of a matrix lie apart. So a slot stands in for each of those, which is filled before the tile or emptied after it.
// Some native kernels need none for a matrix: see strides.go.

// findStandIns lists the ports of a plan that need one, in tiles of so many rows.
func (f *frame) findStandIns(p *plan, rows int) {
	f.standIns = f.standIns[:0]
	if !p.counts && !f.memory.Strided {
		return
	}
	for i, port := range p.ports {
		repeated := port.shape == formula.PerColumn && f.repeats != nil
		if port.position && port.operands != nil && !repeated || rows > 1 && p.needsStandIn(&port, f.memory) {
			f.standIns = append(f.standIns, i)
		}
	}
}

// fillStandIns gives those of inputs their values for the present tile.
func (f *frame) fillStandIns(rows, columns int) {
	for i, index := range f.standIns {
		switch p := &f.plan.ports[index]; {
		case p.position && p.shape == formula.PerColumn:
			f.countUp(f.standInSlot(i), p, f.row, f.column, columns)
		case p.position:
			f.countUp(f.standInSlot(i), p, f.row, f.column, count(p.shape, rows, columns))
		case !p.output:
			width := columns * p.size
			copyRows(f.standInSlot(i), f.address(p), width, f.memory.Arrays[p.index].Stride*p.size, rows, width)
		}
	}
}

// emptyStandIns copies those of outputs to their matrices.
func (f *frame) emptyStandIns(rows, columns int) {
	for i, index := range f.standIns {
		if p := &f.plan.ports[index]; p.output {
			width := columns * p.size
			copyRows(f.address(p), f.standInSlot(i), f.memory.Arrays[p.index].Stride*p.size, width, rows, width)
		}
	}
}

// countUp writes n values of a position, from that at a row and a column on.
func (f *frame) countUp(dst unsafe.Pointer, p *port, row, column, n int) {
	first, table := f.memory.Start(p.index, p.shape, row, column), counting()
	for done := 0; done < n; done += countingLength {
		at, from, length := unsafe.Add(dst, done*p.size), first+int64(done), min(n-done, countingLength)
		if p.size == 4 {
			dispatch.CountI32((*int32)(at), &table.narrow[0], int32(from), length)
		} else {
			dispatch.CountI64((*int64)(at), &table.wide[0], from, length)
		}
	}
}

// countingLength is short, as the table takes room in the first cache.
const countingLength = 256

type countingTable struct {
	narrow [countingLength]int32
	wide   [countingLength]int64
}

// counting returns 0, 1, 2 and so on.
var counting = sync.OnceValue(func() *countingTable {
	table := new(countingTable)
	for i := range countingLength {
		table.narrow[i], table.wide[i] = int32(i), int64(i)
	}
	return table
})
