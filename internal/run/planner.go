package run

import (
	"cmp"
	"slices"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A planner makes a step of each node, and gives a slot to each value for as long as it is needed.
type planner struct {
	*plan
	graph   *formula.Graph
	library kernel.Library
	values  []value // by node
	free    []place // slots
}

type value struct {
	place     place
	uses      int  // how many are still to come
	isOutput  bool // whether it is computed straight into a port
	holdsSlot bool
}

// newPlan returns the plan that calls a kernel of vecmath for each node.
func newPlan(g *formula.Graph, library kernel.Library) *plan {
	p := &planner{plan: &plan{widest: 1, rowsPerStep: 1}, graph: g, library: library, values: make([]value, len(g.Nodes))}
	for _, n := range g.Nodes {
		for _, a := range n.Args {
			if n.Kind != formula.Further {
				p.values[a.ID].uses++
			}
		}
		p.widest = max(p.widest, n.Elem.Size())
	}

	// A partial reduction goes to a tree, and not to its port.
	outputs := slices.DeleteFunc(slices.Clone(g.Outputs), func(o formula.Output) bool { return g.Part && o.Kind == formula.Reduce })
	for _, o := range outputs {
		v := &p.values[o.ID]
		v.place, v.isOutput = p.addPort(g, o.Port), true
		v.uses++
	}
	p.computeAll()
	// What is an input, or another output too, is not yet in its port.
	for i, o := range outputs {
		if to, from := (place{inPort, i}), p.values[o.ID].place; to != from {
			p.addStep(step{shape: o.Shape, kernel: copying(o.Elem.Size())}, to, from)
		}
	}
	p.linkPorts(g, len(outputs))
	if !g.Part {
		p.repeatColumnInputs()
	}
	p.setTile(cost.Tile(p.slots, len(p.spares), p.widest))
	p.addOverheads()
	p.shareLookahead()
	return p.plan
}

// linkPorts tells each port which operands it is, and finds the spares. The first ports are so many outputs.
func (p *plan) linkPorts(g *formula.Graph, outputs int) {
	lastRead := 0 // the last step that reads an array
	firstWrite := slices.Repeat([]int{len(p.steps)}, outputs)
	for s, step := range p.steps {
		for i := step.first; i < step.end; i++ {
			at := p.operands[i]
			if at.kind != inPort {
				continue
			}
			p.ports[at.index].operands = append(p.ports[at.index].operands, i)
			switch {
			case step.native != nil && step.native.params[i-step.first].untouched:
			case at.index < outputs:
				firstWrite[at.index] = min(firstWrite[at.index], s)
				p.ports[at.index].deadline = firstWrite[at.index]
			case p.ports[at.index].shape != formula.Uniform:
				lastRead, p.ports[at.index].deadline = s, s
			}
		}
	}
	for i, port := range p.ports[:outputs] {
		p.ports[i].output = true
		if firstWrite[i] < lastRead && g.Ports[port.index].Output && port.shape != formula.Uniform {
			p.spares = append(p.spares, i)
		}
	}
}

func (p *plan) repeatColumnInputs() {
	for i, port := range p.ports {
		if port.shape == formula.PerColumn {
			p.repeats = append(p.repeats, i)
		}
	}
}

func (p *plan) addStep(s step, operands ...place) {
	s.first, s.end = len(p.operands), len(p.operands)+len(operands)
	p.steps, p.operands = append(p.steps, s), append(p.operands, operands...)
}

func (p *plan) addPort(g *formula.Graph, index int) place {
	declared := g.Ports[index]
	position := declared.Position && declared.Shape != formula.Uniform // in a long row, its number is in a cell
	p.ports = append(p.ports, port{index: index, shape: declared.Shape, size: declared.Elem.Size(), position: position})
	if p.counts = p.counts || position; declared.Shape == formula.PerElement && !position {
		p.streamed += declared.Elem.Size()
	}
	return place{inPort, len(p.ports) - 1}
}

func (p *plan) addConstant(n *formula.Node) place {
	p.constants = append(p.constants, formula.CellOfBits(n.Elem, n.Bits))
	return place{inConstant, len(p.constants) - 1}
}

// takeSlot returns the slot that was freed last, which is the likeliest to be in the cache.
func (p *planner) takeSlot() (slot place) {
	if len(p.free) == 0 {
		p.slots++
		return place{inSlot, p.slots - 1}
	}
	slot, p.free = p.free[len(p.free)-1], p.free[:len(p.free)-1]
	return slot
}

// allocate finds the place for a value that is about to be computed.
func (p *planner) allocate(n *formula.Node) place {
	v := &p.values[n.ID]
	if !v.isOutput {
		v.place, v.holdsSlot = p.takeSlot(), true
	}
	return v.place
}

// use counts one use of a value as past.
func (p *planner) use(n *formula.Node) {
	p.values[n.ID].uses--
	p.freeIfDead(n)
}

func (p *planner) freeIfDead(n *formula.Node) {
	if v := &p.values[n.ID]; v.uses == 0 && v.holdsSlot {
		p.free, v.holdsSlot = append(p.free, v.place), false
	}
}

// computeAll takes the nodes in their order, but the terms of a fallback only with its fold, so that they are skipped together.
func (p *planner) computeAll() {
	fallbacks, deferred := p.graph.Fallbacks(), map[*formula.Node]bool{}
	for _, f := range fallbacks {
		deferred[f.Terms()] = true
	}
	for _, n := range p.graph.Nodes {
		if f, isFallback := fallbacks[n]; isFallback {
			p.guarded(p.values[f.Plain.ID].place, p.library, f.Plain.Instance, func() {
				p.compute(f.Terms())
				p.compute(f.Fold)
			})
		} else if !deferred[n] {
			p.compute(n)
		}
	}
}

func (p *planner) compute(n *formula.Node) {
	switch n.Kind {
	case formula.Read:
		p.values[n.ID].place = p.addPort(p.graph, n.Port)
	case formula.Constant:
		p.values[n.ID].place = p.addConstant(n)
	case formula.Reduce:
		p.reduce(n)
	case formula.Scan:
		p.scan(n)
	case formula.Apply:
		switch {
		case n.Loop != nil:
			p.loop(n)
		case p.graph.IsSequence(n):
			p.sequence(n)
		default:
			p.apply(n)
		}
	}
}

func (p *planner) reduce(n *formula.Node) {
	x, f := n.Args[0], p.library.Find(n.Instance.Name).Fold
	if p.graph.Part {
		tree := len(p.folds)
		p.addStep(step{action: foldPart, shape: formula.PerElement, fold: f, tree: tree}, p.values[x.ID].place)
		p.folds, p.results = append(p.folds, f), append(p.results, p.graph.Outputs[tree].Port)
	} else {
		p.addStep(step{action: foldRows, shape: formula.PerElement, fold: f}, p.allocate(n), p.values[x.ID].place)
	}
	p.use(x)
	p.trees = max(len(p.folds), 1)
	p.cost += costOf(n.Instance) / ir.FoldLines
}

func (p *planner) apply(n *formula.Node) {
	in, results := n.OnCPU(), p.graph.Results(n)
	s := step{shape: n.Shape, worst: worstTimeOf(in)}
	if in.Function == formula.GatherFunction {
		s.action, s.gatherer, s.index = readTable, gathererOf(in.I, in.T.Size()), in.I
		p.longestTile = cmp.Or(p.longestTile, cost.GatherTile)
	} else {
		s.kernel = p.library.Find(in.Name).Func
	}
	for _, param := range in.Params {
		s.sizes = append(s.sizes, param.Elem.Size())
	}
	operands := make([]place, len(results), len(in.Params))
	var broadcasts []place
	for i, a := range n.Args {
		at := p.values[a.ID].place
		switch {
		case in.Inputs()[i].Scalar:
			s.takesScalar = true
			if n.Shape == formula.PerElement && a.Shape == formula.PerRow {
				s.action = callByRow
			}
		case a.Shape == formula.Uniform && n.Shape != formula.Uniform && p.canFill(at):
			at = p.filled(at, a.Elem)
		case a.Shape < n.Shape:
			at = p.broadcast(a, n.Shape)
			broadcasts = append(broadcasts, at)
		}
		operands = append(operands, at)
	}
	if s.action == callByRow && in != n.Instance {
		slot := p.takeSlot()
		s.onTile, operands, broadcasts = p.library.Find(n.Instance.Name).Func, append(operands, slot), append(broadcasts, slot)
	}

	// A result may take the slot of an operand, if their elements lie in the same places.
	var later []*formula.Node
	for _, a := range n.Args {
		if a.Shape == n.Shape && !slices.ContainsFunc(results, func(r *formula.Node) bool { return r.Elem.Size() != a.Elem.Size() }) {
			p.use(a)
		} else {
			later = append(later, a)
		}
	}
	for i, r := range results {
		operands[i] = p.allocate(r)
	}
	p.free = append(p.free, broadcasts...)
	for _, a := range later {
		p.use(a)
	}
	for _, r := range results {
		p.freeIfDead(r)
	}

	p.addStep(s, operands...)
	if n.Shape == formula.PerElement {
		p.cost += costOf(in)
	} else {
		p.rowCost += costOf(in)
	}
}

// broadcast copies a value into a slot, to give it a greater shape.
func (p *planner) broadcast(n *formula.Node, to formula.Shape) place {
	slot, size := p.takeSlot(), n.Elem.Size()
	s := step{shape: to, sizes: []int{size, size}, kernel: filling(n.Elem)}
	if n.Shape == formula.PerRow {
		s.action = spreadRows
	}
	p.addStep(s, slot, p.values[n.ID].place)
	return slot
}

// canFill reports whether a Uniform value may have a fill. There are few, as each takes room in the cache.
func (p *planner) canFill(from place) bool {
	const mostFills = 4
	return from.kind != inSlot && (len(p.fills) < mostFills || slices.ContainsFunc(p.fills, func(f fill) bool { return f.from == from }))
}

// filled returns the slot of a value's fill.
func (p *planner) filled(from place, e ir.Elem) place {
	i := slices.IndexFunc(p.fills, func(f fill) bool { return f.from == from })
	if i < 0 {
		i, p.fills = len(p.fills), append(p.fills, fill{p.slots, from, filling(e)})
		p.slots++
	}
	return place{inSlot, p.fills[i].slot}
}
