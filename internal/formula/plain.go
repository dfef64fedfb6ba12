package formula

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// plainCase returns the case of f that a constant last operand selects, such as the 2 of Pow(x, 2), or nil.
func plainCase(f *defs.Function, args []*Node) *defs.PlainCase {
	last := args[len(args)-1]
	if f.PlainCases == nil || last.Kind != Constant {
		return nil
	}
	if last.Elem.Kind() == ir.KindInt {
		return f.PlainCase(float64(int64(last.Elem.Extend(last.Bits))))
	}
	return f.PlainCase(last.Elem.Format().Value(last.Bits))
}

// plain adds the one step that a function of x comes down to in a plain case.
func (g *Graph) plain(c *defs.PlainCase, x *Node) []*Node {
	in := c.Function.Instance(ir.Variant{T: x.Elem})
	return g.Call(in, slices.Repeat([]*Node{x}, len(in.Inputs()))...)
}

// OfPlainCase is [Of] for calls whose last operand is that of c. The port for it stays, but is not read.
func OfPlainCase(in *defs.Instance, c *defs.PlainCase) *Graph {
	g := &Graph{}
	g.declareOutputs(in, g.plain(c, g.declareInputs(in)[0]))
	return g.Pruned()
}
