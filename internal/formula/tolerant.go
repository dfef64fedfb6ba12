package formula

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/ir/tolerant"
)

// TolerantForms returns those of an instance's kernel: see package tolerant.
func TolerantForms(in *defs.Instance) []*ir.Kernel { return tolerantForms.Of(in) }

var tolerantForms = defs.Property[[]*ir.Kernel]{Compute: func(in *defs.Instance) []*ir.Kernel {
	forms := tolerant.Forms(in.Kernel)
	if in.Function.Tolerant == nil || in.Widening != nil {
		return forms
	}
	var written []*ir.Kernel
	for _, body := range in.Function.Tolerant {
		written = append(written, ir.Trace(in.Name, in.Variant, body))
	}
	forms = slices.DeleteFunc(forms, func(k *ir.Kernel) bool { return !cost.WorthComingFirst(k, written[0], in.Kernel) })
	return append(forms, written...)
}}

// OrdinaryOperands returns the bits of operands with which a step takes no rare path. It fails for one that has none.
func (n *Node) OrdinaryOperands() (bits []uint64, ok bool) {
	if n.Kind != Apply || !leanOf(n.Instance).kernel.Has(ir.OpRare) {
		return nil, false
	}
	return tolerant.OrdinaryOperands(n.Instance.Kernel, func(i int) (uint64, bool) { return n.Args[i].Bits, n.Args[i].Kind == Constant })
}
