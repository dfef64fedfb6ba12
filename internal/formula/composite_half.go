package formula

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// widened adds the steps of a 16-bit instance, as its [defs.Widening] gives them.
func (g *Graph) widened(in *defs.Instance, args []*Node) (results []*Node, shortcuts []Shortcut) {
	w := in.Widening
	singles := mapFloats(args, func(x *Node) *Node { return g.step(catalog.Widen(), in.T, x) })
	inFloat64 := func(double *defs.Instance) []*Node {
		doubles := mapFloats(singles, func(x *Node) *Node { return g.converted(x, ir.Float64, num.ToNearestEven) })
		return mapFloats(g.Call(double, doubles...), func(y *Node) *Node {
			if breaker := in.Function.TieBreaker(); breaker != nil {
				y = g.step(breaker, ir.Float64, y)
			}
			return g.converted(y, in.T, w.Mode)
		})
	}
	switch {
	case w.Inner.T == ir.Float64:
		return inFloat64(w.Inner), nil
	case w.NearTies != nil:
		for _, y := range g.Call(w.Inner, singles...) {
			if y.Elem.Kind() != ir.KindFloat {
				shortcuts = append(shortcuts, Shortcut{Value: y})
				continue
			}
			narrowed := g.steps(in.Function.CheckedNarrowing(), in.T, y)
			shortcuts = append(shortcuts, Shortcut{Value: narrowed[0], Doubt: narrowed[1]})
		}
		return inFloat64(w.NearTies), shortcuts
	}
	narrow := catalog.Narrow().Instance(ir.Variant{T: in.T, Mode: w.Mode})
	return mapFloats(g.Call(w.Inner, singles...), func(y *Node) *Node { return g.Call(narrow, y)[0] }), nil
}

// mapFloats applies f to the floating-point values, and passes the integers on as they are.
func mapFloats(values []*Node, f func(*Node) *Node) []*Node {
	mapped := make([]*Node, len(values))
	for i, v := range values {
		if v.Elem.Kind() == ir.KindFloat {
			v = f(v)
		}
		mapped[i] = v
	}
	return mapped
}

// converted adds the direct conversions that take x to another type, with one rounding in all.
func (g *Graph) converted(x *Node, to ir.Elem, mode num.Rounding) *Node {
	for via := defs.Hub(x.Elem, to); via != to; via = defs.Hub(via, to) {
		step := catalog.ConvertToOdd().Instance(ir.Variant{T: via, I: x.Elem, Mode: ir.ToOdd})
		if step == nil { // it is exact, so any mode will do
			step = catalog.Convert().Instance(ir.Variant{T: via, I: x.Elem})
		}
		x = g.Call(step, x)[0]
	}
	return g.Call(catalog.Convert().Instance(ir.Variant{T: to, I: x.Elem, Mode: mode}), x)[0]
}
