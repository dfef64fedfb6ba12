package expr

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// The limits of one loop, which a GPU must fit in one kernel.
const (
	// MaxLoopSteps is the most steps in a loop, with those of the loops inside it.
	MaxLoopSteps = 2048
	// MaxLoopValues is the most values that a loop has for its state, and takes from outside, together. A table counts as two or three.
	MaxLoopValues = 100
	// MaxLoopDepth is the most loops that may be one inside another.
	MaxLoopDepth = 16
)

// While repeats step for each element, for as long as more holds there but at most limit times, and returns the last state.
// Each element computes what this loop does:
//
//	for n := 0; n < limit && more(state); n++ {
//		state = step(state)
//	}
//
// While calls each function once, to learn its steps. They may use values from outside, and any function
// of this package but a reduction, While included. More must return a bool, and step a value of the same type for
// each that the state has. A value that depends on the state can leave the loop only as part of it.
//
// All the results vary as much as any value that the loop uses: with the element, with the row, or not at all.
// However great the limit, a run stops soon after its context is cancelled.
func While(limit int, state []Value, more func(state []Value) Value, step func(state []Value) []Value) []Value {
	switch {
	case limit < 0:
		refuse("While: the limit is %d, but must not be negative", limit)
	case more == nil || step == nil:
		refuse("While: a function is nil")
	case len(state) == 0:
		refuse("While: the state is empty")
	}
	f := formulaOf("While", state)
	if f.graph.OpenLoops() == MaxLoopDepth {
		refuse("While: more than %d loops are one inside another", MaxLoopDepth)
	}
	if f.graph.OpenLoops() == 0 {
		f.stepsBeforeLoop = f.steps
	}

	variables := f.graph.OpenLoop(f.nodesOf("While", state))
	condition := f.nodeOf("While: the result of more", more(f.valuesOf(variables)))
	if condition.Elem != ir.Bool {
		refuse("While: more returns %s, but must return bool", condition.Elem)
	}
	next := f.nodesOf("While: a result of step", step(f.valuesOf(variables)))
	if len(next) != len(variables) {
		refuse("While: step returns %d values, but the state has %d", len(next), len(variables))
	}
	for i, n := range next {
		if n.Elem != variables[i].Elem {
			refuse("While: step returns %s for value %d of the state, which is %s", n.Elem, i, variables[i].Elem)
		}
	}

	before := len(f.graph.Nodes)
	last, operands := f.graph.CloseLoop(limit, condition, next)
	if operands > MaxLoopValues {
		refuse("While: the loop has %d values in its state and from outside, which is more than %d", operands, MaxLoopValues)
	}
	f.countStep("While", before)
	return f.valuesOf(last)
}

func (f *Formula) nodesOf(user string, values []Value) []*formula.Node {
	nodes := make([]*formula.Node, len(values))
	for i, v := range values {
		nodes[i] = f.nodeOf(user, v)
	}
	return nodes
}

func (f *Formula) valuesOf(nodes []*formula.Node) []Value {
	values := make([]Value, len(nodes))
	for i, n := range nodes {
		values[i] = Value{formula: f, node: n}
	}
	return values
}

// checkOutsideLoops refuses a step that combines elements, each of which goes through a loop by itself.
func (f *Formula) checkOutsideLoops(reduction string) {
	if f.graph.OpenLoops() > 0 {
		refuse("%s: a loop cannot hold a reduction or running sums: compute it before While", reduction)
	}
}
