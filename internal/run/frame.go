package run

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
	"github.com/devmath-go/devmath/internal/kernels/scan"
	"github.com/devmath-go/devmath/internal/run/native"
)

// A frame is the memory in which one goroutine follows a plan, on one tile after another.
type frame struct {
	plan   *plan
	memory *formula.Memory
	at     []unsafe.Pointer // the address of each of the plan's operands
	ofRow  []unsafe.Pointer // those of one step, as it goes from row to row or from piece to piece
	trees  []reduce.Room
	sums   scan.Room
	inner  *loopFrame   // for the steps that are loops
	total  formula.Cell // see allFinite

	// The slots are the plan's own, then one for each of its repeats, for each stand-in, and for each of its spares.
	slots           []byte
	stride          int
	repeats, spares []int          // as many of the plan's as this run needs
	standIns        []int          // ports: see stand_in.go
	filled          []formula.Cell // what the fills hold

	rows, columns int // of the largest tile
	row, column   int // where the present tile starts
	lone          int // the count of the one call that is all of a run, or zero
	streaming     bool
	unchecked     float64 // the worst time of the steps since the last look at the context

	// For native kernels:
	block     native.Block
	copies    []uint64    // of the last few packed rows
	suspicion []suspicion // by step
	streamed  bool        // whether stores have gone past the cache since the last flush
}

const cacheLine = 64

// load readies the frame for tiles of up to so many rows and columns.
func (f *frame) load(p *plan, m *formula.Memory, rows, columns int) {
	f.memory, f.streaming = m, p.streams(m)
	f.repeats = nil
	if rows > 1 || p.repeatedRows > 0 {
		f.repeats = p.repeats
	}
	f.findStandIns(p, rows)
	slots := p.slots + len(f.repeats) + len(f.standIns)
	if m.InPlace {
		slots += len(p.spares)
	}
	if p == f.plan && rows == f.rows && columns == f.columns && slots*f.stride <= len(f.slots) {
		return
	}

	if p != f.plan && p.fusedFor.target != nil {
		f.suspicion = grown(f.suspicion, len(p.steps))
		clear(f.suspicion)
	}
	f.plan, f.rows, f.columns, f.filled = p, rows, columns, f.filled[:0]
	f.at, f.trees = grown(f.at, len(p.operands)), grown(f.trees, p.trees)
	f.stride = (max(rows, p.repeatedRows)*columns*p.widest + spreadSlack + cacheLine - 1) / cacheLine * cacheLine
	if bytes := slots * f.stride; bytes > len(f.slots) {
		room := make([]byte, bytes+cacheLine)
		f.slots = room[-uintptr(unsafe.Pointer(&room[0]))%cacheLine:]
	}
	for i, place := range p.operands {
		switch place.kind {
		case inConstant:
			f.at[i] = unsafe.Pointer(&p.constants[place.index])
		case inSlot:
			f.at[i] = f.slot(place.index)
		}
	}
}

func (f *frame) slot(i int) unsafe.Pointer { return unsafe.Pointer(&f.slots[i*f.stride]) }

func (f *frame) repeatSlot(i int) unsafe.Pointer { return f.slot(f.plan.slots + i) }

func (f *frame) standInSlot(i int) unsafe.Pointer { return f.repeatSlot(len(f.repeats) + i) }

func (f *frame) spareSlot(i int) unsafe.Pointer { return f.standInSlot(len(f.standIns) + i) }

// repeatColumns copies each input that has a value for each column, once for every row of a tile.
// It also renews the fills. It must follow load, and any change to the inputs.
func (f *frame) repeatColumns() {
	for i, index := range f.repeats {
		f.repeatPort(f.repeatSlot(i), &f.plan.ports[index])
	}
	if f.plan.fills != nil {
		f.refill()
	}
}

// refill brings the plan's fills up to date.
func (f *frame) refill() {
	for i, fill := range f.plan.fills {
		var value formula.Cell
		if fill.from.kind == inConstant {
			value = f.plan.constants[fill.from.index]
		} else {
			value = f.memory.Cells[f.plan.ports[fill.from.index].index]
		}
		if i == len(f.filled) {
			f.filled = append(f.filled, formula.Cell{^value[0]})
		}
		if f.filled[i] != value {
			f.filled[i], f.ofRow = value, append(f.ofRow[:0], f.slot(fill.slot), unsafe.Pointer(&f.filled[i]))
			fill.kernel(f.ofRow, f.rows*f.columns)
		}
	}
}

func (f *frame) repeatPort(slot unsafe.Pointer, p *port) {
	row, size := f.memory.Arrays[p.index].Base, f.columns*p.size
	if p.position {
		row = slot
		f.countUp(row, p, 0, 0, f.columns)
	}
	repeat(bytesAt(slot, cmp.Or(f.plan.repeatedRows, f.rows)*size), bytesAt(row, size))
}

// moveTo points the operands at the tile that starts at a row and a column.
func (f *frame) moveTo(row, column int) {
	f.row, f.column = row, column
	ports := f.plan.ports
	for i := range ports {
		f.point(&ports[i], f.address(&ports[i]))
	}
	for i, index := range f.repeats {
		f.point(&ports[index], f.repeatSlot(i))
	}
	for i, index := range f.standIns {
		f.point(&ports[index], f.standInSlot(i))
	}
	f.spares = f.spares[:0]
	for i := 0; f.memory.InPlace && i < len(f.plan.spares); i++ {
		if index := f.plan.spares[i]; f.overwritesInput(&ports[index]) && !slices.Contains(f.standIns, index) {
			f.point(&ports[index], f.spareSlot(len(f.spares)))
			f.spares = append(f.spares, index)
		}
	}
}

// overwritesInput reports whether an output may be the same array as an input that a later step reads.
func (f *frame) overwritesInput(output *port) bool {
	const mostToSearch = 32 // beyond which searching for every output would cost more than copying it
	if len(f.plan.ports) > mostToSearch {
		return true
	}
	arrays := f.memory.Arrays
	for i := range f.plan.ports {
		// No other output is the same array.
		if p := &f.plan.ports[i]; p.deadline > output.deadline && p.shape == output.shape && arrays[p.index].Base == arrays[output.index].Base {
			return true
		}
	}
	return false
}

func (f *frame) point(p *port, address unsafe.Pointer) {
	for _, operand := range p.operands {
		f.at[operand] = address
	}
}

// address returns where a port has its values for the present tile.
func (f *frame) address(p *port) unsafe.Pointer {
	switch {
	case p.shape == formula.Uniform:
		return unsafe.Pointer(&f.memory.Cells[p.index])
	case p.position:
		return nil
	}
	return unsafe.Add(f.memory.Arrays[p.index].Base, int(f.memory.Start(p.index, p.shape, f.row, f.column))*p.size)
}
