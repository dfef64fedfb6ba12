package formula

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/tolerant"
)

// TolerantForms returns those of an instance's kernel: see package tolerant.
func TolerantForms(in *defs.Instance) []*ir.Kernel { return tolerantForms.Of(in) }

var tolerantForms = defs.Property[[]*ir.Kernel]{Compute: func(in *defs.Instance) []*ir.Kernel {
	if in.Function.Tolerant == nil || in.Widening != nil {
		return tolerant.Forms(in.Kernel)
	}
	var forms []*ir.Kernel
	for _, body := range in.Function.Tolerant {
		forms = append(forms, ir.Trace(in.Name, in.Variant, body))
	}
	return forms
}}

// OrdinaryOperands returns the bits of operands with which a step takes no rare path. It fails for one that has none.
func (n *Node) OrdinaryOperands() (bits []uint64, ok bool) {
	if n.Kind != Apply || !leanOf(n.Instance).kernel.Has(ir.OpRare) {
		return nil, false
	}
	return tolerant.OrdinaryOperands(n.Instance.Kernel, func(i int) (uint64, bool) { return n.Args[i].Bits, n.Args[i].Kind == Constant })
}
