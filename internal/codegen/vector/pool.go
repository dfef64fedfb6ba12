package vector

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// A Pool is the constants of a kernel.
type Pool struct {
	data []byte
	// The unused rest of the last cell that short constants were put in.
	next, end int
	offsets   map[ir.Table]int
}

// Offset returns where the pool holds data, aligned to its size or to a cell.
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

// Data returns the assembly for a read-only symbol, which is the same on every architecture.
func Data(symbol string, data ir.Table) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n#define AT(offset, word) DATA %s+offset(SB)/8, $word", symbol)
	for i := range data.Len(ir.W64) {
		fmt.Fprintf(&text, "%sAT(%d,%#x)", map[bool]string{true: "\n", false: "; "}[i%4 == 0], 8*i, data.At(ir.W64, i))
	}
	return fmt.Sprintf("%s\n#undef AT\nGLOBL %s(SB), RODATA|NOPTR, $%d\n", &text, symbol, len(data))
}
