package formula

import (
	"slices"
	"sync"
)

// A Program is a finished formula, divided by how often its steps are computed. Any goroutine may use it.
type Program struct {
	Ports []Port // as they were declared

	// Uniforms computes what depends only on parameters and constants, and leaves that in temporaries.
	// It is nil if there is no such step.
	Uniforms *Graph
	// Body computes the rest, on whole rows.
	Body *Graph
	// Phased says that the Body needs all the rows for some step, so that only [Program.Phases] computes it.
	Phased bool
	// Passes computes the same on one long row.
	Passes []Pass
	// Flat says that rows make no difference. Then its only pass is the Body, and a run is one row unless it has strides.
	Flat bool

	hasColumns bool   // whether anything depends on the length of a row
	passPorts  []Port // those of the Body, and then the temporaries of the Passes
	index      portIndex

	queuedOnce sync.Once
	queued     []Pass

	mutex   sync.Mutex
	chains  map[*Graph]*Chain
	kernels map[string]*Graph // by signature
}

// NewProgram returns the program of what g's outputs need.
func NewProgram(g *Graph) *Program {
	uniforms, body := share{}, share{outputs: g.Outputs}
	for _, step := range g.liveSteps() {
		if step.Shape == Uniform && step.Level == 0 {
			uniforms.steps = append(uniforms.steps, step)
		} else {
			body.steps = append(body.steps, step)
		}
	}
	graphs := g.divide(g.Ports, []share{uniforms, body}, sameShape)
	p := &Program{Ports: g.Ports, Uniforms: unlessIdle(graphs[0]), Body: graphs[1], index: newPortIndex(g.Ports)}
	p.hasColumns = len(p.index.rowLengths) > 0 || slices.ContainsFunc(p.Body.Nodes, func(n *Node) bool { return n.Shape == PerElement })
	p.Phased = slices.ContainsFunc(p.Body.Nodes, func(n *Node) bool { return n.Level > 0 })
	p.Flat = !p.Phased && !slices.ContainsFunc(p.Body.Nodes, func(n *Node) bool {
		return n.Shape == PerRow || n.Kind == Scan || n.Kind == Read && p.Body.Ports[n.Port].Shape == PerColumn
	})
	if p.Flat {
		p.Passes, p.passPorts = []Pass{{Elements: p.Body}}, p.Body.Ports
	} else if !p.Phased {
		p.Passes, p.passPorts = p.Body.passes()
	}
	return p
}

// A portIndex is what makes binding quick.
type portIndex struct {
	byName map[string]int
	types  []Type

	inputs, outputs             []int // the arrays
	ofElements                  []int // those that have a value for each element
	firstOfRows, firstOfColumns int   // -1 if no array has that shape
	positions, rowLengths       []int
	tables                      []int
}

func newPortIndex(ports []Port) portIndex {
	index := portIndex{byName: make(map[string]int, len(ports)), types: make([]Type, len(ports))}
	index.firstOfRows = slices.IndexFunc(ports, func(p Port) bool { return p.IsArray() && p.Shape == PerRow })
	index.firstOfColumns = slices.IndexFunc(ports, func(p Port) bool { return p.IsArray() && p.Shape == PerColumn })
	for i, p := range ports {
		if !p.Implied() {
			index.byName[p.Name], index.types[i] = i, TypeOfElem(p.Elem)
		}
		switch {
		case p.Position:
			index.positions = append(index.positions, i)
		case p.RowLength:
			index.rowLengths = append(index.rowLengths, i)
		case p.Output:
			index.outputs = append(index.outputs, i)
		case p.IsArray():
			index.inputs = append(index.inputs, i)
		}
		if p.Shape == Table {
			index.tables = append(index.tables, i)
		}
		if p.IsArray() && p.Shape == PerElement {
			index.ofElements = append(index.ofElements, i)
		}
	}
	return index
}
