package run

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A planner gives a slot to each value for as long as it is needed.
type planner struct {
	*plan
	placeOf []place // by node
	uses    []int   // how many are still to come
	inSlot  []bool
	free    []place
	outputs map[*formula.Node]place
}

func newPlan(g *formula.Graph) *plan {
	n := len(g.Nodes)
	p := &planner{&plan{graph: g, widest: 1}, make([]place, n), make([]int, n), make([]bool, n), nil, map[*formula.Node]place{}}
	for _, n := range g.Nodes {
		for _, a := range n.Args {
			if n.Kind != formula.Further {
				p.uses[a.ID]++
			}
		}
		p.widest = max(p.widest, n.Elem.Size())
	}
	var outputs []formula.Output
	for _, o := range g.Outputs {
		if !g.Part || o.Kind != formula.Reduce {
			outputs = append(outputs, o)
			p.outputs[o.Node] = p.addArray(o.Port)
			p.uses[o.ID]++
		}
	}
	for _, n := range g.Nodes {
		p.compute(n)
	}
	for i, o := range outputs {
		if to := p.arrays[i].place; p.placeOf[o.ID] != to {
			p.steps = append(p.steps, step{shape: o.Shape, operands: []place{to, p.placeOf[o.ID]}, kernel: copying(o.Elem.Size())})
		}
	}
	for _, s := range p.steps {
		p.rowCost += []float64{callByRow: 5, foldRows: 20, foldPart: 0}[s.action]
	}
	p.tile = p.tileLength(len(outputs))
	p.shareLookahead()
	return p.plan
}

func (p *planner) newPlace() place {
	p.places++
	return place(p.places - 1)
}

func (p *planner) newSlot() place {
	p.slots = append(p.slots, p.newPlace())
	return p.slots[len(p.slots)-1]
}

// takeSlot returns the slot that was freed last, which is the likeliest to be in the cache.
func (p *planner) takeSlot() (slot place) {
	if len(p.free) == 0 {
		return p.newSlot()
	}
	slot, p.free = p.free[len(p.free)-1], p.free[:len(p.free)-1]
	return slot
}

func (p *planner) newCell(first formula.Cell) place {
	p.cells = append(p.cells, cell{p.newPlace(), first})
	return p.cells[len(p.cells)-1].place
}

func (p *planner) addArray(port int) place {
	a := array{Port: p.graph.Ports[port], index: port, size: p.graph.Ports[port].Elem.Size(), place: p.newPlace()}
	if a.Output || a.Shape == formula.PerColumn && !p.graph.Part {
		a.spare = p.newSlot()
	}
	if a.Shape == formula.PerElement {
		const bytesPerNanosecond = 20
		p.streamed += a.size
		p.cost += float64(a.size) / bytesPerNanosecond
	}
	p.arrays = append(p.arrays, a)
	return a.place
}

// allocate finds the place for a value that is about to be computed.
func (p *planner) allocate(n *formula.Node) place {
	output, isOutput := p.outputs[n]
	switch {
	case n.Shape == formula.Uniform:
		p.placeOf[n.ID] = p.newCell(0)
	case isOutput:
		p.placeOf[n.ID] = output
	default:
		p.placeOf[n.ID], p.inSlot[n.ID] = p.takeSlot(), true
	}
	return p.placeOf[n.ID]
}

// release counts some uses of a value as past.
func (p *planner) release(n *formula.Node, uses int) {
	if p.uses[n.ID] -= uses; p.uses[n.ID] == 0 && p.inSlot[n.ID] {
		p.free, p.inSlot[n.ID] = append(p.free, p.placeOf[n.ID]), false
	}
}

func (p *planner) compute(n *formula.Node) {
	switch n.Kind {
	case formula.Read:
		p.placeOf[n.ID] = p.addArray(n.Port)
	case formula.Constant:
		p.placeOf[n.ID] = p.newCell(formula.CellOfBits(n.Elem, n.Bits))
	case formula.Reduce:
		p.reduce(n)
	case formula.Apply:
		p.apply(n)
	}
}

func (p *planner) reduce(n *formula.Node) {
	x := n.Args[0]
	s := step{action: foldRows, shape: formula.PerElement, fold: foldOf(n.Instance), operands: []place{p.placeOf[x.ID]}}
	if p.graph.Part {
		s.action, s.tree, p.folds = foldPart, len(p.folds), append(p.folds, s.fold)
	} else {
		s.operands = append(s.operands, p.allocate(n))
	}
	p.release(x, 1)
	p.trees = s.tree + 1
	p.steps, p.cost = append(p.steps, s), p.cost+costOf(n.Instance)/ir.FoldRows
}

func (p *planner) apply(n *formula.Node) {
	in, results := scalarForm(n), p.graph.Results(n)
	s := step{shape: n.Shape, kernel: kernelNamed(in.Name), operands: make([]place, len(results))}
	for _, param := range in.Params {
		s.sizes = append(s.sizes, param.Elem.Size())
	}
	var spreads []place
	for i, a := range n.Args {
		at := p.placeOf[a.ID]
		if in.Inputs()[i].Scalar {
			s.action = actionFor(n.Shape, a.Shape)
		} else if a.Shape < n.Shape {
			at = p.spread(a, n.Shape)
			spreads = append(spreads, at)
		}
		s.operands = append(s.operands, at)
	}

	// A result may take the slot of an operand, if their elements lie in the same places.
	var later []*formula.Node
	for _, a := range n.Args {
		if a.Shape == n.Shape && !slices.ContainsFunc(results, func(r *formula.Node) bool { return r.Elem.Size() != a.Elem.Size() }) {
			p.release(a, 1)
		} else {
			later = append(later, a)
		}
	}
	for i, r := range results {
		s.operands[i] = p.allocate(r)
	}
	p.free = append(p.free, spreads...)
	for _, a := range later {
		p.release(a, 1)
	}
	for _, r := range results {
		p.release(r, 0)
	}

	if n.Shape == formula.Uniform {
		p.once = append(p.once, s)
		return
	}
	if p.steps = append(p.steps, s); n.Shape == formula.PerElement {
		p.cost += costOf(in)
	} else {
		p.rowCost += costOf(in)
	}
}

// spread copies a value into a slot, to give it a greater shape.
func (p *planner) spread(n *formula.Node, to formula.Shape) place {
	slot, size := p.takeSlot(), n.Elem.Size()
	p.steps = append(p.steps, step{action: actionFor(to, n.Shape), shape: to, operands: []place{slot, p.placeOf[n.ID]}, sizes: []int{size, size}, kernel: filling(n.Elem)})
	return slot
}

func actionFor(result, scalar formula.Shape) action {
	if result == formula.PerElement && scalar == formula.PerRow {
		return callByRow
	}
	return callOnce
}

// scalarForm returns the instance for a node, preferring one that takes its last operand as a scalar.
func scalarForm(n *formula.Node) *defs.Instance {
	if f := n.Instance.Function.ScalarForm; f != nil && n.Args[1].Shape < n.Shape {
		if in := f.Instance(n.Instance.Variant); in != nil {
			return in
		}
	}
	return n.Instance
}
