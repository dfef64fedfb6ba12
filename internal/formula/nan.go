package formula

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// Every function returns the one canonical NaN, which for a cheap function is half its work.
// But nearly all treat every NaN alike, so within a formula that spelling is seldom seen.

// seesNaNBits reports whether it matters which NaN a step is given.
func seesNaNBits(n *Node, resultSeen bool) bool {
	return n.Instance.Function.ReadsNaNSign || n.Instance.Function.CarriesNaN && resultSeen
}

// seenNaNs marks, by ID, the values whose NaN is seen: at an output, by a function
// that reads its sign, and through a function that carries it on to where it is seen.
func (g *Graph) seenNaNs() []bool {
	seen := make([]bool, len(g.Nodes))
	for _, o := range g.Outputs {
		seen[o.ID] = true
	}
	for _, n := range slices.Backward(g.Nodes) {
		switch {
		case n.Kind == Further:
			seen[n.Args[0].ID] = seen[n.Args[0].ID] || seen[n.ID]
		case n.Kind == Apply && seesNaNBits(n, seen[n.ID]):
			for _, a := range n.Args {
				seen[a.ID] = true
			}
		}
	}
	return seen
}

// WithOpenNaNs is the pass that copies the graph, and marks the steps that may give any NaN.
func (g *Graph) WithOpenNaNs() *Graph {
	seen := g.seenNaNs()
	marked := &Graph{Ports: g.Ports, Part: g.Part}
	for _, n := range g.Nodes {
		if n.Kind == Further {
			continue
		}
		attrs, args := n.Attrs, make([]*Node, len(n.Args))
		for i, a := range n.Args {
			args[i] = marked.Nodes[a.ID]
		}
		attrs.AnyNaN = n.Kind == Apply && !seen[n.ID] && n.Elem.Kind() == ir.KindFloat
		marked.addNew(attrs, args...)
	}
	for _, o := range g.Outputs {
		marked.Outputs = append(marked.Outputs, Output{o.Port, marked.Nodes[o.ID]})
	}
	return marked
}
