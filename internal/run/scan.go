package run

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A scan is a step by itself. Short rows of a known length get a native kernel, and all others go to package scan.

// addScan adds the step that has package scan compute a node of a graph.
func (p *plan) addScan(g *formula.Graph, n *formula.Node, library kernel.Library, to, from place) {
	s := step{action: scanRows, shape: formula.PerElement, scan: library.Find(n.Instance.Name).Scan}
	if g.Part {
		s.action = scanPart
	}
	p.addStep(s, to, from)
	p.scans = true
	p.cost += cost.Nanoseconds(cost.Scan, n.Elem.Size())
}

func (p *planner) scan(n *formula.Node) {
	x := n.Args[0]
	from := p.values[x.ID].place
	p.use(x) // so the sums may take its slot
	p.addScan(p.graph, n, p.library, p.allocate(n), from)
}

// isLoneScan reports whether a group is a scan that package scan computes.
func (f *fuser) isLoneScan(g formula.Group) bool {
	return g.Scans() && (f.columns == 0 || f.columns*g.Outputs[0].Elem.Size() > cost.ScannedVectors*f.target.Bytes)
}

// addLoneScan computes the sums into the group's first output, and copies them to any others.
func (f *fuser) addLoneScan(g formula.Group) {
	n, sums := g.Outputs[0].Node, f.placeOf[g.Outputs[0].Port]
	x := n.Args[0].Port
	f.foldsColumnInput = f.foldsColumnInput || g.Ports[x].Shape == formula.PerColumn && !f.graph.Part
	f.addScan(f.graph, n, f.library, sums, f.placeOf[x])
	for _, o := range g.Outputs[1:] {
		f.addStep(step{shape: formula.PerElement, kernel: copying(n.Elem.Size())}, f.placeOf[o.Port], sums)
	}
}
