package gpu

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// fuse returns one kernel that computes the roots from values that are given or read, and says which those are.
func fuse(g *formula.Graph, roots []*formula.Node, given map[*formula.Node]value) (k *ir.Kernel, inputs []*formula.Node) {
	k = ir.Trace("", ir.Variant{}, func(c *ir.Call) {
		lanes := map[*formula.Node]*ir.Node{}
		var laneOf func(*formula.Node) *ir.Node
		laneOf = func(n *formula.Node) *ir.Node {
			switch _, isGiven := given[n]; {
			case lanes[n] != nil:
			case isGiven || n.Kind == formula.Read:
				lanes[n], inputs = c.Input("", n.Elem), append(inputs, n)
			case n.Kind == formula.Further:
				laneOf(n.Args[0])
			default:
				args := make([]*ir.Node, len(n.Args))
				for i, a := range n.Args {
					args[i] = laneOf(a)
				}
				for i, lane := range n.Instance.Apply(args...) {
					result := g.Results(n)[i]
					lanes[result] = asLoaded(lane, result.Elem)
				}
			}
			return lanes[n]
		}
		for _, n := range roots {
			c.Output("", n.Elem, laneOf(n))
		}
	})
	return k, inputs
}

// asLoaded returns what storing a lane as an element, and loading it again, would give.
func asLoaded(lane *ir.Node, e ir.Elem) *ir.Node {
	if lane.Kind == ir.KindFloat {
		return lane
	}
	i, spare := ir.Int{Node: lane}.To(e.Width()), int(e.Width())-8*e.Size()
	switch {
	case e.Lane().Kind == ir.KindFloat:
		return ir.FromBits(i).Node
	case e.Signed():
		return ir.Sar(ir.Shl(i, spare), spare).Node
	}
	return ir.Shr(ir.Shl(i, spare), spare).Node
}

// fromWord returns the element whose bits are the low ones of a word.
func fromWord(t thread, e ir.Elem, bits value) value {
	return t.inline(ir.Trace("", ir.Variant{}, func(c *ir.Call) {
		c.Output("", e, asLoaded(c.Input("", ir.Uint64), e))
	}), t.variable(bits))[0]
}

// applied returns f of some floats.
func applied(t thread, e ir.Elem, f func(...ir.Float) ir.Float, values ...value) value {
	return t.inline(ir.Trace("", ir.Variant{T: e}, func(c *ir.Call) {
		lanes := make([]ir.Float, len(values))
		for i := range lanes {
			lanes[i] = c.Float("")
		}
		c.SetFloat("", f(lanes...))
	}), values...)[0]
}
