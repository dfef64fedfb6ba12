package formula

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir/cost"
)

// Plans and kernels take each row by itself. Whatever joins rows is done by cutting the formula into phases: programs
// of their own, which run in turn and pass values on in temporaries. Each level of the graph has up to four:
//
//  1. the steps on single values, such as the results of the level before;
//  2. the steps that are the same in every row, as one row;
//  3. the steps on the rows themselves, with any sums of their columns;
//  4. the reductions and scans over the rows, for which the values of the rows are the elements of one.
//
// As with passes, a later phase computes an element's values again, unless that would become too costly.

// Phases computes a program's body.
type Phases struct {
	Ports []Port // those of the body, and then the temporaries
	List  []Phase
}

// phaseOrder has what each phase of a level goes over.
var phaseOrder = [...]Shape{Uniform, PerColumn, PerElement, PerRow}

// Phases cuts the body. That is needed if the program is Phased, and otherwise only spares the rows its [Program.ColumnSteps].
func (p *Program) Phases() *Phases {
	g := p.Body
	c := &phaseCutter{graph: g, sameInRows: g.sameInRows()}
	shares, affordable := c.shares(math.MaxInt, cost.MostRecomputing*len(g.Nodes))
	if !affordable {
		shares, _ = c.shares(cost.TimesBeforeKept, math.MaxInt)
	}
	phases := &Phases{}
	for i, graph := range g.divide(g.Ports, shares, c.temporaryShape) {
		if phases.Ports = graph.Ports; len(graph.Outputs) > 0 {
			phases.List = append(phases.List, newPhase(graph, phaseOrder[i%len(phaseOrder)], len(g.Ports)))
		}
	}
	return phases
}

// ColumnSteps returns the steps of the body that give the same in every row.
func (p *Program) ColumnSteps() (steps []*Node) {
	if p.Flat {
		return nil
	}
	for id, same := range p.Body.sameInRows() {
		if n := p.Body.Nodes[id]; same && n.step() == n {
			steps = append(steps, n)
		}
	}
	return steps
}

// sameInRows marks, by ID, the values that are not Uniform but depend on nothing that changes from row to row.
func (g *Graph) sameInRows() []bool {
	mark := func(reductionsToo bool) []bool {
		same := make([]bool, len(g.Nodes))
		for _, n := range g.Nodes {
			switch {
			case n.Shape == Uniform, n.Kind == OverRows, n.Shape == PerRow && !reductionsToo:
			case n.Kind == Read:
				same[n.ID] = g.Ports[n.Port].Shape == PerColumn
			default:
				same[n.ID] = n.Kind == ColumnSum || !slices.ContainsFunc(n.Args, func(a *Node) bool { return a.Shape != Uniform && !same[a.ID] })
			}
		}
		return same
	}

	// A reduction that is the same in every row becomes one value. That will not do where an array of them is wanted.
	same, wanted := mark(true), valuesOf(g.Outputs)
	for _, n := range g.Nodes {
		if n.Kind == OverRows {
			wanted = append(wanted, n.Args...)
		}
	}
	if slices.ContainsFunc(wanted, func(n *Node) bool { return n.Shape == PerRow && same[n.ID] }) {
		return mark(false)
	}
	return same
}

type phaseCutter struct {
	graph      *Graph
	sameInRows []bool
}

func (c *phaseCutter) temporaryShape(n *Node) Shape {
	switch {
	case !c.sameInRows[n.ID]:
		return n.Shape
	case n.Shape == PerRow:
		return Uniform
	}
	return PerColumn
}

// phaseOf returns the level of a step's phase, and what that goes over. A step on the rows may be computed later, too.
func (c *phaseCutter) phaseOf(step *Node) (level int, over Shape) {
	switch {
	case step.Kind == OverRows:
		return step.Level - 1, PerRow
	case step.Kind == ColumnSum:
		return step.Level - 1, PerElement
	case step.Shape == Uniform:
		return step.Level, Uniform
	case c.sameInRows[step.ID]:
		return step.Level, PerColumn
	}
	return step.Level, PerElement
}

// outputLevel returns the level that writes the outputs for each element and row.
// They may be in place, so it is the last that reads an input for either.
func (c *phaseCutter) outputLevel() (last int) {
	for _, n := range c.graph.Nodes {
		switch {
		case n.Kind == OverRows && slices.ContainsFunc(n.Args, func(a *Node) bool { return a.Kind == Read && c.graph.Ports[a.Port].IsArray() }):
			last = max(last, n.Level)
		case n.Kind == OverRows && n.Shape == Uniform, n.Kind == ColumnSum:
			last = max(last, n.Level-1)
		case n.Shape == PerRow, n.Shape == PerElement:
			last = max(last, n.Level)
		}
	}
	return last
}

// shares returns those of every level, in phaseOrder. It computes no step
// more than mostTimes, and gives up once the phases have more than mostSteps in all.
func (c *phaseCutter) shares(mostTimes, mostSteps int) (shares []share, ok bool) {
	g, outputLevel := c.graph, c.outputLevel()
	shares = make([]share, (outputLevel+2)*len(phaseOrder))
	shareOf := func(level int, over Shape) *share {
		return &shares[level*len(phaseOrder)+slices.Index(phaseOrder[:], over)]
	}

	wanted := make([][]*Node, outputLevel+1) // by level: what its phase on the rows must compute
	for _, n := range g.Nodes {
		if n.step() != n {
			continue
		}
		level, over := c.phaseOf(n)
		if over != PerElement {
			shareOf(level, over).steps = append(shareOf(level, over).steps, n)
		}
		switch n.Kind {
		case OverRows:
			wanted[level] = append(wanted[level], n.Args...)
		case ColumnSum:
			wanted[level] = append(wanted[level], n)
		}
	}
	for _, o := range g.Outputs {
		to := shareOf(outputLevel, PerElement)
		switch o.Shape {
		case Uniform:
			to = shareOf(c.phaseOf(o.step()))
		case PerColumn:
			to = shareOf(outputLevel+1, PerColumn)
		default:
			wanted[outputLevel] = append(wanted[outputLevel], o.Node)
		}
		to.outputs = append(to.outputs, o)
	}

	times, lastLevel := make([]int, len(g.Nodes)), make([]int, len(g.Nodes))
	for level, values := range wanted {
		steps := stepsFor(values, func(step *Node) bool {
			_, over := c.phaseOf(step)
			again := step.Shape == PerElement && lastLevel[step.ID] != level && times[step.ID] < mostTimes
			if over != PerElement || times[step.ID] > 0 && !again {
				return false
			}
			lastLevel[step.ID] = level
			times[step.ID]++
			return true
		})
		if mostSteps -= len(steps); mostSteps < 0 {
			return nil, false
		}
		shareOf(level, PerElement).steps = steps
	}
	return shares, true
}
