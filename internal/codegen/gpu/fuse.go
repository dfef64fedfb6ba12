package gpu

import (
	"cmp"
	"slices"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// fuse returns one kernel whose outputs are some values of a graph. Its inputs are the nodes that those need and that are read or given.
func fuse(g *formula.Graph, values []*formula.Node, given func(*formula.Node) bool) (k *ir.Kernel, inputs []*formula.Node) {
	isInput := func(n *formula.Node) bool { return n.Kind == formula.Read || given(n) }
	k = ir.Trace(Formula{}.Entry(), ir.Variant{}, func(c *ir.Call) {
		laneOf := map[*formula.Node]*ir.Node{}
		for _, n := range needed(values, isInput) {
			switch {
			case isInput(n):
				laneOf[n], inputs = c.Input("x", n.Elem), append(inputs, n)
			case n.Kind == formula.Apply:
				args := make([]*ir.Node, len(n.Args))
				for i, a := range n.Args {
					args[i] = laneOf[a]
				}
				for i, lane := range n.Instance.Apply(args...) {
					result := g.Results(n)[i]
					laneOf[result] = asLoaded(lane, result.Elem)
				}
			}
		}
		for _, n := range values {
			c.Output("dst", n.Elem, laneOf[n])
		}
	})
	return k, inputs
}

// needed returns, in the graph's order, the values and what they depend on. It does not look behind an input.
func needed(values []*formula.Node, isInput func(*formula.Node) bool) (nodes []*formula.Node) {
	seen := map[*formula.Node]bool{}
	for pending := slices.Clone(values); len(pending) > 0; {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[n] {
			continue
		}
		seen[n], nodes = true, append(nodes, n)
		if !isInput(n) {
			pending = append(pending, n.Args...)
		}
	}
	slices.SortFunc(nodes, func(a, b *formula.Node) int { return cmp.Compare(a.ID, b.ID) })
	return nodes
}
