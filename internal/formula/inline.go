package formula

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// An inliner records the operations of a function in the kernel of its arguments, as [ir.Kernel.Apply] does.
type inliner func(args ...*ir.Node) (results []*ir.Node)

// inline records a step in a kernel. Lanes has the value there of each node of the graph,
// by ID. The step's results are added to it, as if they had been stored and loaded again.
func (n *Node) inline(lanes []*ir.Node, apply inliner) {
	args := make([]*ir.Node, len(n.Args))
	for i, a := range n.Args {
		args[i] = lanes[a.ID]
	}
	parts := apply(ir.PartsOf(args...)...)
	for i, p := range n.Instance.Outputs() {
		result := parts[:p.Elem.Parts()]
		for j, part := range result {
			result[j] = n.asLoaded(part, p.Elem)
		}
		lanes[n.ID+i], parts = ir.Whole(result), parts[len(result):]
	}
}

// asLoaded returns a part of one of the step's results, which has the type e, as later steps take it.
func (n *Node) asLoaded(part *ir.Node, e ir.Elem) *ir.Node {
	switch {
	case e.Encoded() || e == ir.Bool: // whose lanes have no stray upper bits
		return ir.Int{Node: part}.To(e.Width()).Node
	case part.Kind == ir.KindInt:
		return ir.AsLoaded(part, e)
	case n.AnyNaN:
		return ir.Uncanonical(ir.Float{Node: part}).Node
	}
	return part
}

// KernelFor returns one kernel, with no reduction, whose outputs are some values of the graph.
// Its inputs are the nodes that those need, and that are read or given.
func (g *Graph) KernelFor(name string, values []*Node, given func(*Node) bool) (k *ir.Kernel, inputs []*Node) {
	isInput := func(n *Node) bool { return n.Kind == Read || given(n) }
	needed := make([]bool, len(g.Nodes))
	for _, n := range values {
		needed[n.ID] = true
	}
	for _, n := range slices.Backward(g.Nodes) {
		if needed[n.ID] && !isInput(n) {
			for _, a := range n.Args {
				needed[a.ID] = true
			}
		}
	}

	k = ir.Trace(name, ir.Variant{}, func(c *ir.Call) {
		lanes := make([]*ir.Node, len(g.Nodes))
		for _, n := range g.Nodes {
			switch {
			case !needed[n.ID]:
			case isInput(n):
				lanes[n.ID], inputs = c.Input("x", n.Elem), append(inputs, n)
			case n.Kind == Constant:
				lanes[n.ID] = c.Const(n.Elem.Lane(), n.Elem.Extend(n.Bits))
			case n.Kind == Apply:
				n.inline(lanes, Fusion{}.inlinerFor(n))
			}
		}
		for _, n := range values {
			c.Output("dst", n.Elem, lanes[n.ID])
		}
	})
	return tidy(k), inputs
}
