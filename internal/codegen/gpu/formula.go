package gpu

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A Formula is a whole graph as one kernel. A team takes each row: it makes the reductions of one
// tier after another, from the inputs each time, and then the outputs. If the graph works on
// a part of a long row, a team takes a segment of that, and leaves a line of 16 for each reduction.
//
// Its arguments are the address or the bits of each port that the graph uses, and then those of [Formula.Grid].
type Formula struct {
	Graph *formula.Graph
	// Strided adds an argument for each port that has a value for each element: its stride.
	Strided bool
	// Watched adds a last argument, through which the host can end the graph's loops: see loop.go.
	Watched bool
	team    int // its size
	depth   int // the most columns that a thread takes; if nothing is reduced, only those of one batch
}

// FormulaFor returns the kernel for rows or segments of at most the given length, which must be below 2**30.
// Lengths that round up to the same power of two share a kernel.
func FormulaFor(g *formula.Graph, length int) Formula {
	columns := lanes << bits.Len(uint(length-1)/lanes)
	teamFor := func(depth int) int { return min(max(columns/depth, lanes), Threads) }
	if g.Reduces() {
		team := teamFor(cost.LeastReducedColumns)
		return Formula{Graph: g, team: team, depth: columns / team}
	}
	team := teamFor(cost.LongestFormulaBatch)
	return Formula{Graph: g, team: team, depth: min(columns/team, cost.LongestFormulaBatch)}
}

const formulaEntry = "formula"

// Entry returns the name of the kernel.
func (Formula) Entry() string { return formulaEntry }

// Grid returns the blocks to launch for n elements in rows or segments of the given length, and the last arguments.
func (f Formula) Grid(n, length int) (blocks int, args []uint64) {
	teams, perBlock := (n+length-1)/length, Threads/f.team
	return (teams + perBlock - 1) / perBlock, []uint64{uint64(n), uint64(length)}
}

// A formulaWriter writes a formula for one team.
type formulaWriter struct {
	*team
	depth     int
	graph     *formula.Graph
	ports     map[int]value             // the address of each array, and the bits of each scalar
	imaginary map[int]value             // the bits of the second part of each complex scalar
	known     map[*formula.Node][]value // the parts of the values so far that are the same along the row
}

func (f Formula) write(thread *thread) {
	g, ports, imaginary := f.Graph, map[int]value{}, map[int]value{}
	for i, port := range g.Used() {
		if isOutput := i < len(g.Outputs); isOutput || g.Ports[port].Shape != formula.Uniform && !g.Ports[port].Position {
			ports[port] = thread.argument(addressIn(global))
		} else {
			ports[port] = thread.argument(int64Type)
			if g.Ports[port].Elem.Parts() == 2 {
				imaginary[port] = thread.argument(int64Type)
			}
		}
	}
	n, length := thread.argument(int64Type), thread.argument(int64Type)
	w := &formulaWriter{thread.teams(f.team, n, length), f.depth, g, ports, imaginary, map[*formula.Node][]value{}}
	for _, port := range g.Used() {
		if p := g.Ports[port]; f.Strided && p.Shape == formula.PerElement {
			if gap := thread.subtract(thread.argument(int64Type), length); !p.Position {
				ports[port] = thread.advance(ports[port], p.Elem, thread.multiply(w.row, gap))
			}
		}
	}
	w.ragged, w.loops.mayNotEnd = !g.Part, g.HasLoop()
	if f.Watched {
		w.watch(cost.OperationsBetweenLooks)
	}
	w.write()
}

func (w *formulaWriter) write() {
	g := w.graph
	tiers := g.Tiers()
	steps := make([][]*formula.Node, len(tiers)+1) // those that are the same along the row, by tier
	for _, n := range g.Nodes {
		switch {
		case n.Shape == formula.PerElement || n.Kind == formula.Reduce:
		case n.Kind == formula.Constant:
			w.known[n] = []value{w.fromBits(n.Elem, w.constant(int64Type.Type, n.Bits))}
		case n.Kind == formula.Read && g.Ports[n.Port].Shape == formula.Uniform:
			for _, bits := range []value{w.ports[n.Port], w.imaginary[n.Port]}[:n.Elem.Parts()] {
				w.known[n] = append(w.known[n], w.fromBits(n.Elem.Part(), bits))
			}
		case n.Kind == formula.Read && g.Ports[n.Port].Position:
			w.known[n] = []value{w.resize(w.add(w.ports[n.Port], w.row), n.Elem.Width())}
		case n.Kind == formula.Read:
			for part := range n.Elem.Parts() {
				w.known[n] = append(w.known[n], w.load(w.hasRow(), n.Elem.Lane(), w.placeInRow(n.Port, part)))
			}
		default:
			steps[n.Tier] = append(steps[n.Tier], n)
		}
	}
	for tier := range steps {
		w.computeOnce(steps[tier])
		if tier < len(tiers) {
			w.reduce(tiers[tier])
		}
	}
	w.writeOutputs()
}

// placeInRow returns where a port that is the same along a row has a part of its value for the team's.
func (w *formulaWriter) placeInRow(port, part int) place {
	p, address := w.graph.Ports[port], w.ports[port]
	if p.Shape == formula.PerRow && !w.graph.Part {
		address = w.advance(address, p.Elem, w.row)
	}
	return place{p.Elem, address, part * p.Elem.PartSize()}
}

// array returns the operand for a port that varies along a row. In a part of one row, each team has columns of its own.
func (w *formulaWriter) array(port int) operand {
	return operand{w.ports[port], w.graph.Ports[port].Shape == formula.PerColumn && !w.graph.Part, w.graph.Ports[port].Position}
}

func (w *formulaWriter) isKnown(n *formula.Node) bool {
	_, known := w.known[n]
	return known
}

// workFor returns the work that computes some values along the row, given the operands of its outputs.
func (w *formulaWriter) workFor(values []*formula.Node, operands []operand) *work {
	k, inputs := w.graph.KernelFor(formulaEntry, values, w.isKnown)
	for _, n := range inputs {
		for _, part := range w.known[n] {
			operands = append(operands, operand{value: part})
		}
		if !w.isKnown(n) {
			operands = append(operands, w.array(n.Port))
		}
	}
	return w.newWork(k, operands, cost.FormulaBatch(k, w.depth))
}

// computeOnce computes values that are the same along the row.
func (w *formulaWriter) computeOnce(values []*formula.Node) {
	if values == nil {
		return
	}
	k, inputs := w.graph.KernelFor(formulaEntry, values, w.isKnown)
	var operands []value
	for _, n := range inputs {
		operands = append(operands, w.known[n]...)
	}
	w.forElement(w.hasRow)
	parts := w.evaluate(k, operands...)
	for _, n := range values {
		w.known[n], parts = parts[:n.Elem.Parts()], parts[n.Elem.Parts():]
	}
}

// reduce makes the reductions of one tier.
func (w *formulaWriter) reduce(reductions []*formula.Node) {
	var terms []*formula.Node
	var reducers []Reducer
	for _, n := range reductions {
		terms, reducers = append(terms, n.Args[0]), append(reducers, n.Instance.Reducer)
	}
	for i, ofLane := range w.reduceLanes(w.workFor(terms, make([]operand, len(terms))), reducers, w.depth) {
		if w.graph.Part {
			w.storeLine(w.ports[w.graph.Outputs[i].Port], reducers[i].Elem, ofLane)
		} else {
			w.known[reductions[i]] = []value{w.finish(reducers[i], ofLane)}
		}
	}
}

func (w *formulaWriter) writeOutputs() {
	var values []*formula.Node
	var arrays []operand
	waited := false
	for _, o := range w.graph.Outputs {
		if o.Shape == formula.PerElement {
			values, arrays = append(values, o.Node), append(arrays, w.array(o.Port))
		} else if parts, known := w.known[o.Node]; known {
			if !waited {
				w.barrier() // as the output may be an input, which other threads have yet to read
				waited = true
			}
			for i, part := range parts {
				w.store(w.inFirst(1), w.placeInRow(o.Port, i), part)
			}
		}
	}
	if values != nil {
		w.writeRow(w.workFor(values, arrays))
	}
}
