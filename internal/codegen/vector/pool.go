package vector

import (
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// A Pool is the constants of a kernel, each stored once. It is made of cells, whose size is the machine's choice.
type Pool struct {
	data    []byte
	offsets map[ir.Table]int
	// The unused rest of the last cell that short constants were put in.
	next, end int
}

// Offset returns where the pool holds data, whose size is a power of two. It is aligned to that size or to a cell.
func (p *Pool) Offset(data ir.Table, cell int) int {
	offset, known := p.offsets[data]
	if known {
		return offset
	}
	if len(data) >= cell {
		offset = len(p.data)
		p.data = append(p.data, data...)
	} else {
		offset = (p.next + len(data) - 1) &^ (len(data) - 1)
		if offset+len(data) > p.end {
			offset = len(p.data)
			p.data = append(p.data, make([]byte, cell)...)
			p.end = len(p.data)
		}
		p.next = offset + copy(p.data[offset:], data)
	}
	if p.offsets == nil {
		p.offsets = map[ir.Table]int{}
	}
	p.offsets[data] = offset
	return offset
}

// Data returns the contents.
func (p *Pool) Data() ir.Table { return ir.Table(p.data) }

// Repeat returns the table, as many times over as fill the given bytes.
func Repeat(t ir.Table, bytes int) ir.Table {
	return ir.Table(strings.Repeat(string(t), max(1, bytes/len(t))))
}

// Lanes returns the vector of the given size whose lane i is lane(i).
func Lanes(w ir.Width, bytes int, lane func(i int) int) ir.Table {
	entries := make([]uint64, bytes/w.Bytes())
	for i := range entries {
		entries[i] = uint64(lane(i))
	}
	return ir.NewTable(w, entries...)
}

// Contents returns the lanes of the constant n, in a vector of the given size.
func Contents(n *ir.Node, bytes int) ir.Table {
	if n.Op == OpVector {
		return n.Table
	}
	return Repeat(ir.NewTable(n.Width, n.Bits), bytes)
}
