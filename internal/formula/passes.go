package formula

import "slices"

// Passes compute a row that is too long to keep anything about each element. Every pass starts from the
// inputs again. Each reduction has a further port, which one pass writes and the later ones read as a scalar.
type Passes struct {
	Ports    []Port
	Reducing []*Graph
	// These write the outputs of each shape. As they come last, a run may be in place.
	Elements, Row *Graph
}

// Passes splits the graph.
func (g *Graph) Passes() *Passes {
	p, portOf := &Passes{Ports: slices.Clone(g.Ports)}, map[*Node]int{}
	stages := g.Stages()
	for _, n := range slices.Concat(stages...) {
		portOf[n], p.Ports = len(p.Ports), append(p.Ports, Port{Elem: n.Elem})
	}
	pass := func(stagesDone int, outputs []Output) *Graph {
		return (&Graph{Ports: p.Ports, Part: true}).extract(outputs, func(n *Node) (int, bool) {
			return portOf[n], n.Kind == Reduce && n.Stage <= stagesDone
		})
	}
	for done, stage := range stages {
		var outputs []Output
		for _, n := range stage {
			outputs = append(outputs, Output{portOf[n], n})
		}
		p.Reducing = append(p.Reducing, pass(done, outputs))
	}
	shaped := func(s Shape) []Output {
		return slices.DeleteFunc(slices.Clone(g.Outputs), func(o Output) bool { return o.Shape != s })
	}
	p.Elements, p.Row = pass(len(stages), shaped(PerElement)), pass(len(stages), shaped(PerRow))
	return p
}
