package expr

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

// MaxEntries is the most that [Entry] takes.
const MaxEntries = 1 << 16

// Entry returns entries[i], or zero if there is no such entry. The index may have any integer type.
//
// It copies the entries into the formula, so that a short table stays in registers. For one that is long, or changes between runs, see [Table].
func Entry[T num.Number | ~bool](entries []T, i Value) Value {
	bits := make([]uint64, min(len(entries), MaxEntries+1))
	for j := range bits {
		bits[j] = formula.NumberOf(entries[j]).Bits
	}
	f := formulaOf("Entry", []Value{i})
	switch {
	case len(entries) > MaxEntries:
		refuse("Entry: there are %d entries, which is more than %d", len(entries), MaxEntries)
	case !i.node.Elem.Integer():
		refuse("Entry: the index is %s, but must be an integer", i.node.Elem)
	case i.node.Elem.Size() == 8:
		i = IntMin(convertInteger(i, ir.Uint64), len(entries)) // so that it stays outside when it loses its upper half
	}

	table := formula.NewConstantTable(formula.ElemOf[T](), bits)
	in := f.entries[table]
	if in == nil {
		in = table.Instance(len(f.entries))
		f.entries[table], f.library = in, append(f.library, entryKernel(in, append([]T(nil), entries...)))
	}
	index := convertInteger(i, ir.Uint32)
	before := len(f.graph.Nodes)
	n := f.graph.Call(in, index.node)[0]
	f.countStep("Entry", before)
	return Value{formula: f, node: n}
}

// entryKernel returns the set with which tiles read a table.
func entryKernel[T num.Number | ~bool](in *defs.Instance, entries []T) kernel.Set {
	read := func(at []unsafe.Pointer, n int) {
		results := unsafe.Slice((*T)(at[0]), n)
		for j, i := range unsafe.Slice((*uint32)(at[1]), n) {
			var entry T
			if i < uint32(len(entries)) {
				entry = entries[i]
			}
			results[j] = entry
		}
	}
	return func(instance string) (k kernel.Kernel) {
		if instance == in.Name {
			k.Func = read
		}
		return k
	}
}
