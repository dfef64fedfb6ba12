package formula

import (
	"fmt"
	"math/bits"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A ConstantTable is one whose entries are part of the formula. Equal tables compare equal.
type ConstantTable struct {
	elem    ir.Elem
	length  int
	entries ir.Table // padded to a power of two
}

// NewConstantTable takes the bits of the entries.
func NewConstantTable(e ir.Elem, entries []uint64) ConstantTable {
	padded := make([]uint64, 1<<bits.Len(uint(max(len(entries), 2)-1)))
	copy(padded, entries)
	return ConstantTable{e, len(entries), ir.NewTable(e.Width(), padded...)}
}

var entryFunction = &defs.Function{Name: "Entry", Family: defs.InternalFamily, CarriesNaN: true}

// Instance returns the function that gives the entry at a uint32 index, or zero. The number tells its name from those of other tables.
func (t ConstantTable) Instance(number int) *defs.Instance {
	v := ir.Variant{T: t.elem}
	return &defs.Instance{Function: entryFunction, Variant: v, Kernel: ir.Trace(fmt.Sprint(entryFunction.Name, number), v, func(c *ir.Call) {
		index := ir.Int{Node: c.Input("i", ir.Uint32)}
		if t.elem.Width() == ir.W64 {
			index = index.ZeroExtend()
		}
		entry := ir.ISelect(ir.ULess(index, t.length), ir.Bits(ir.LookupIn(t.entries, index)), 0)
		if t.elem.Lane().Kind == ir.KindFloat {
			c.Output("dst", t.elem, ir.FromBits(entry).Node)
		} else {
			c.Output("dst", t.elem, entry.Node)
		}
	})}
}
