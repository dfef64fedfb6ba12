package defs

import (
	"slices"

	. "github.com/devmath-go/devmath/internal/ir"
)

// Single returns the kernel for single calls on a CPU. It has the instance's bits, but selects the
// results for some common arguments apart, which saves code that can branch all its work.
func (in *Instance) Single() *Kernel {
	f, k := in.Function, in.Kernel
	if f.Single != nil {
		k = Trace(in.Name, in.Variant, f.Single)
	}
	if f.OftenAt == nil {
		return k
	}
	k = k.Rewrite("copy", nil)
	loads := slices.DeleteFunc(k.Live(), func(n *Node) bool { return n.Op != OpLoad })
	bits := make([]uint64, len(loads))
	var isThere Mask
	for i, load := range loads {
		bits[i] = load.Width.Bits(f.OftenAt[i])
		if equal := IEqual(Bits(Float{Node: load}), bits[i]); i == 0 {
			isThere = equal
		} else {
			isThere = isThere.And(equal)
		}
	}
	results, _ := k.Eval(bits)
	for i, store := range k.Stores {
		value := store.Args[0]
		k.Stores[i] = k.Graph.Add(store.Attrs, isThere.Choose(k.Graph.Const(value.Type, results[i]), value))
	}
	return k
}
