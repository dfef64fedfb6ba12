package formula

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// wholeKernel returns the kernel that takes an element through all its rounds. A GPU inlines it like that of any function.
func (l *Loop) wholeKernel(reachedByAll bool) *ir.Kernel {
	return tidy(ir.Trace(loopFunction.Name, ir.Variant{}, func(c *ir.Call) {
		var operands []*ir.Node
		for _, p := range l.Operands() {
			operands = append(operands, c.Input("x", p.Elem))
		}
		counter := ir.Int32
		if l.Limit > math.MaxInt32 {
			counter = ir.Int64
		}
		limit := ir.Int{Node: c.Const(counter.Lane(), uint64(l.Limit))}
		var enabled ir.Mask
		if !reachedByAll {
			enabled = holds(operands[l.State])
		}
		for i, last := range l.iterate(c, operands, limit, enabled) {
			c.Output("dst", l.Step.Ports[i].Elem, last)
		}
	}))
}

// RoundsKernel returns a kernel that makes only so many rounds, as a CPU must not spend long in one call. The loop must not nest.
// The kernel replaces the state, and sets the output of More for the new one, so that another call can go on from there.
//
// Ports has one for each parameter but the last. That is the number of rounds: a positive scalar, in 32 or 64 bits.
func (l *Loop) RoundsKernel(name string) (k *ir.Kernel, ports []int) {
	for port := range l.State {
		ports = append(ports, port)
	}
	ports = append(ports, l.More.Outputs[0].Port)
	return tidy(ir.Trace(name, ir.Variant{}, func(c *ir.Call) {
		operands, counter := make([]*ir.Node, len(l.Operands())), ir.Int64
		for _, shape := range []Shape{PerElement, Uniform} {
			for port, p := range l.Operands() {
				if p.Shape != shape || port == l.State {
					continue
				}
				var loaded []*ir.Node
				for _, param := range inWords(ir.Param{Name: l.Step.PortName(port), Elem: p.Elem, Scalar: shape == Uniform}) {
					loaded, ports = append(loaded, c.Load(param)), append(ports, port)
				}
				operands[port] = ir.Whole(loaded)
			}
		}
		if slices.ContainsFunc(operands[:l.State], func(n *ir.Node) bool { return n.Width == ir.W32 }) {
			counter = ir.Int32
		}
		rounds := ir.Int{Node: c.Load(ir.Param{Name: "rounds", Elem: counter, Scalar: true})}
		for i, last := range l.iterate(c, operands, rounds, ir.Mask{}) {
			c.Store(ir.Param{Name: "next" + l.Step.PortName(i), Elem: l.Step.Ports[i].Elem}, last)
			operands[i] = last
		}
		c.Store(ir.Param{Name: "more", Elem: ir.Bool}, l.More.inlineAll(c, operands)[0])
	})), ports
}

// holds returns where a bool is true.
func holds(truth *ir.Node) ir.Mask { return ir.AnyBits(ir.Int{Node: truth}, 1) }

// iterate records the rounds, in the lanes that are enabled, and returns the last state. The zero mask enables all.
func (l *Loop) iterate(c *ir.Call, operands []*ir.Node, limit ir.Int, enabled ir.Mask) []*ir.Node {
	goesOn := func(ports []*ir.Node) ir.Mask {
		more := holds(l.More.inlineAll(c, ports)[0])
		if enabled.Node == nil {
			return more
		}
		return more.And(enabled)
	}
	open := l.openNaNs()
	var starts ir.Mask
	if slices.Contains(open, true) {
		starts = goesOn(operands)
	}
	last := ir.Iterate(ir.PartsOf(operands[:l.State]...), limit, func(state []*ir.Node) (ir.Mask, []*ir.Node) {
		ports := append(l.stateOf(state), operands[l.State:]...)
		more := goesOn(ports)
		ports[l.State] = ir.ISelect(more, 1, 0).To(ir.W32).Node
		next := l.Step.inlineAll(c, ports)
		for i := range next {
			if open[i] {
				next[i] = ir.Uncanonical(ir.Float{Node: next[i]}).Node
			}
		}
		return more, ir.PartsOf(next...)
	})
	last = l.stateOf(last)
	for i := range last {
		// An element that made no round keeps the NaN that it came with.
		if x := (ir.Float{Node: last[i]}); open[i] {
			last[i] = ir.Select(ir.IsNaN(x).And(starts), ir.NaN, x).Node
		}
	}
	return last
}

// stateOf returns the values of the state, given their parts.
func (l *Loop) stateOf(parts []*ir.Node) (state []*ir.Node) {
	for _, p := range l.Step.Ports[:l.State] {
		state, parts = append(state, ir.Whole(parts[:p.Elem.Parts()])), parts[p.Elem.Parts():]
	}
	return state
}

// openNaNs reports which values of the state need be made canonical only once, after the last
// round. Each round gives those by a function that has only the one NaN, and none sees their bits.
func (l *Loop) openNaNs() []bool {
	open := make([]bool, l.State)
	if l.More.HasLoop() || !cost.WorthRepeating(l.More.Weight()) {
		return open
	}
	for i, next := range l.Step.Outputs {
		open[i] = next.Kind == Apply && !next.Instance.Function.CarriesNaN && (next.Elem == ir.Float32 || next.Elem == ir.Float64)
	}
	for _, g := range []*Graph{l.More, l.Step} {
		for id, seen := range g.seenNaNs() {
			if n := g.Nodes[id]; seen && n.Kind == Read && n.Port < l.State {
				open[n.Port] = false
			}
		}
	}
	return open
}

// inlineAll records the graph of a round, given the lane of each port that it reads, and returns its outputs.
func (g *Graph) inlineAll(c *ir.Call, ports []*ir.Node) (outputs []*ir.Node) {
	g = g.WithOpenNaNs()
	lanes := make([]*ir.Node, len(g.Nodes))
	for _, n := range g.Nodes {
		switch n.Kind {
		case Read:
			lanes[n.ID] = ports[n.Port]
		case Constant:
			lanes[n.ID] = c.Const(n.Elem.Lane(), n.Elem.Extend(n.Bits))
		case Apply:
			n.inline(lanes, Fusion{}.inlinerFor(n))
		}
	}
	for _, o := range g.Outputs {
		outputs = append(outputs, lanes[o.ID])
	}
	return outputs
}

// WorstOperations returns the most operations that the graph's loops may take for one element.
func (g *Graph) WorstOperations() float64 { return g.OperationsWithin(math.MaxInt) }

// OperationsWithin is [Graph.WorstOperations] if no loop makes more than so many rounds.
func (g *Graph) OperationsWithin(rounds int) (operations float64) {
	for _, n := range g.Nodes {
		if l := n.Loop; l != nil {
			operations += float64(min(l.Limit, rounds)) * (float64(l.Weight().Size) + l.More.OperationsWithin(rounds) + l.Step.OperationsWithin(rounds))
		}
	}
	return operations
}

// Weight returns that of one round.
func (l *Loop) Weight() cost.Group { return l.More.Weight().With(l.Step.Weight()).With(cost.Round) }
