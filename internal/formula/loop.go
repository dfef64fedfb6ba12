package formula

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Loop is what one step of a graph repeats. To the rest of the graph that step is a function like any other:
// its results are the last state, and they have the greatest shape among its operands.
//
// The operands are the first state, then whether the element is to run the loop at all, and then the
// values from outside that the rounds use. Each has the port of the same number in More and Step.
// Those that are not Uniform have a value for each element there, whatever their shape outside.
type Loop struct {
	Limit int // the most rounds
	State int // how many values it changes
	// More has one output, which says whether an element takes another round. Step has one for each value of the state.
	// They have the same ports, and only steps that apply functions, which may be loops themselves.
	More, Step *Graph
}

// Operands returns the ports that the loop reads.
func (l *Loop) Operands() []Port { return l.Step.Ports[:l.Step.Outputs[0].Port] }

// Nests reports whether the loop has another inside.
func (l *Loop) Nests() bool { return l.More.HasLoop() || l.Step.HasLoop() }

// HasLoop reports whether some step of the graph is a loop.
func (g *Graph) HasLoop() bool {
	return slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Loop != nil })
}

// While a loop is being written, its steps are added to the graph around it, and take Variable nodes for
// operands. CloseLoop then copies those that depend on a variable. The others stay outside, and are computed once.

// An openLoop is one that is being written.
type openLoop struct {
	first, state []*Node
	// running says that the element takes this round. A vector or a GPU's thread computes a round even where it
	// does not, and drops the results. Every loop inside has this for an operand, as on such values it might never end.
	running *Node
}

// OpenLoop starts a loop, inside any that are open, and returns the variables that hold its state.
func (g *Graph) OpenLoop(first []*Node) (state []*Node) {
	within := len(g.Nodes)
	variable := func(e ir.Elem) *Node {
		n := g.addNew(Attrs{Kind: Variable, Elem: e})
		n.Shape, n.within = PerElement, within
		return n
	}
	running := variable(ir.Bool)
	for _, n := range first {
		state = append(state, variable(n.Elem))
	}
	g.open = append(g.open, openLoop{slices.Clone(first), slices.Clone(state), running})
	return state
}

// OpenLoops returns how many loops are being written.
func (g *Graph) OpenLoops() int { return len(g.open) }

// InLoop reports whether a value changes from round to round of some loop.
func (n *Node) InLoop() bool { return n.within != 0 }

// Escaped reports whether a value belongs to the rounds of a loop that has been closed.
func (g *Graph) Escaped(n *Node) bool {
	return n.InLoop() && !slices.ContainsFunc(g.open, func(l openLoop) bool { return l.running.within == n.within })
}

// CloseLoop ends the innermost open loop, given its condition and its next state. It returns
// the last state, and how many operands the loop has for that and for values from outside.
func (g *Graph) CloseLoop(limit int, more *Node, next []*Node) (last []*Node, operands int) {
	open := g.open[len(g.open)-1]
	g.open = g.open[:len(g.open)-1]

	c := &loopCopier{outer: g, within: open.running.within, portOf: map[outerValue]int{}}
	for i, variable := range open.state {
		c.addOperand(outerValue{variable, PerElement}, open.first[i])
	}
	// A loop with a limit of 0 is still made, so that no limit changes the shape of the results.
	// No element reaches it, as a kernel makes at least one round for those that do.
	reached := g.Constant(ir.Bool, uint64(min(limit, 1)))
	if len(g.open) > 0 && limit > 0 {
		reached = g.open[len(g.open)-1].running
	}
	c.addOperand(outerValue{open.running, PerElement}, reached)
	l := &Loop{Limit: limit, State: len(next), Step: c.graphOf(next), More: c.graphOf([]*Node{more})}
	for _, body := range []*Graph{l.Step, l.More} {
		for i, o := range body.Outputs {
			body.Outputs[i].Port, c.ports = len(c.ports), append(c.ports, Port{Elem: o.Elem, Shape: PerElement, Output: true})
		}
	}
	l.Step.Ports, l.More.Ports = c.ports, c.ports

	in := &defs.Instance{Function: loopFunction, Kernel: l.wholeKernel(len(g.open) == 0 && limit > 0)}
	return g.Results(g.addNew(Attrs{Kind: Apply, Elem: next[0].Elem, Instance: in, Loop: l}, c.operands...)), len(c.operands) - 1
}

// loopFunction is that of every loop. Each has an instance of its own.
var loopFunction = &defs.Function{Name: "While", Family: defs.InternalFamily, CarriesNaN: true, ReadsNaNSign: true}

// A loopCopier makes the graphs of a loop.
type loopCopier struct {
	outer    *Graph
	within   int // as in the nodes that belong to the loop
	operands []*Node
	ports    []Port
	portOf   map[outerValue]int
}

// An outerValue is a node that a loop's graphs read through a port of the given shape.
type outerValue struct {
	*Node
	as Shape
}

func (c *loopCopier) addOperand(v outerValue, operand *Node) {
	c.portOf[v], c.ports, c.operands = len(c.ports), append(c.ports, Port{Elem: v.Elem, Shape: v.as}), append(c.operands, operand)
}

// graphOf returns the graph that computes some values in a round. Its outputs have no ports yet.
func (c *loopCopier) graphOf(values []*Node) *Graph {
	body, copies := &Graph{}, map[*Node]*Node{}
	read := func(v outerValue) *Node {
		if _, known := c.portOf[v]; !known {
			c.addOperand(v, v.Node)
		}
		body.Ports = c.ports
		return body.add(Attrs{Kind: Read, Elem: v.Elem, Port: c.portOf[v]})
	}
	copyOf := func(n *Node) *Node {
		switch {
		case copies[n] != nil:
			return copies[n]
		case n.Kind == Constant:
			return body.add(n.Attrs)
		case n.Shape == Uniform:
			return read(outerValue{n, Uniform})
		}
		return read(outerValue{n, PerElement})
	}

	entered := map[*Node]bool{}
	for _, step := range stepsFor(values, func(n *Node) bool {
		enter := n.within == c.within && !entered[n]
		entered[n] = true
		return enter
	}) {
		args := make([]*Node, len(step.Args))
		for i, a := range step.Args {
			args[i] = copyOf(a)
		}
		results := body.Results(body.addNew(step.Attrs, args...))
		for i, result := range c.outer.Results(step) {
			copies[result] = results[i]
		}
	}
	for _, n := range values {
		// Even an output that is the same throughout needs a value for each element.
		if copies[n] == nil {
			copies[n] = read(outerValue{n, PerElement})
		}
		body.Outputs = append(body.Outputs, Output{Node: copies[n]})
	}
	return body
}
