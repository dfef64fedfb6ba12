package random

import (
	"slices"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// Loops returns a formula that is mostly loops and look-ups, on values of every shape.
func Loops(seed uint64) *Formula {
	return write(seed, func(w *writer) {
		w.shapes = []formula.Shape{formula.Uniform, formula.PerElement, formula.PerColumn, formula.PerRow}[:2+seed%3]
		for _, shape := range w.shapes {
			w.input(oneOf(w, ir.Float32, ir.Float64), shape)
			w.input(oneOf(w, elems()...), shape)
		}
		first := len(w.values)
		w.add(w.values[2].Value, w.values[2].elem, func(_ Matrix, dst suite.Slice, args []suite.Slice) { copy(dst.Bytes, args[0].Bytes) }, w.values[2])
		for range 3 {
			if w.loop(2); len(w.shapes) > 2 && w.IntN(3) == 0 {
				w.reduce()
			}
			w.gather()
		}
		for _, v := range w.values[first:] {
			if varies(v) {
				w.output(v)
			}
		}
	})
}

// A loop is one of a formula, with what it takes to make its rounds unfused.
type loop struct {
	limit                int
	state, next, results []*value
	more                 *value
	operands             []*value // the first state, and then the values from outside
}

// shortLoop adds one that is quick to compute unfused, even in a large run.
func (w *writer) shortLoop() { w.loop(0) }

// loop adds one that may have others inside, to the given depth. Its steps may use any value so far.
func (w *writer) loop(depth int) { w.loopOf(1+w.IntN(2+3*depth), depth) }

func (w *writer) loopOf(limit, depth int) {
	l := &loop{limit: limit, operands: []*value{w.pick(isFloat)}}
	for range w.IntN(4) {
		l.operands = append(l.operands, w.pick(func(*value) bool { return true }))
	}
	outside := len(w.values)
	results := expr.While(l.limit, valuesOf(l.operands), func(state []expr.Value) expr.Value {
		for i, variable := range state {
			l.state = append(l.state, &value{Value: variable, elem: l.operands[i].elem, shape: formula.PerElement})
		}
		w.values = append(w.values, l.state...)
		w.stepsOfRound(w.IntN(2), depth)
		l.more = w.call("Less", l.state[0].variant(), w.like(l.state[0]), w.like(l.state[0]))[0]
		if w.IntN(3) > 0 { // which lets most elements go on for a while
			l.more = w.call("Not", ir.Variant{T: ir.Bool}, l.more)[0]
		}
		return l.more.Value
	}, func([]expr.Value) []expr.Value {
		w.stepsOfRound(1+w.IntN(6), depth)
		l.next = []*value{w.call("Add", l.state[0].variant(), l.state[0], w.like(l.state[0]))[0]}
		for _, variable := range l.state[1:] {
			l.next = append(l.next, w.like(variable))
		}
		return valuesOf(l.next)
	})
	w.values = w.values[:outside]
	l.findOperands()
	for i, result := range results {
		l.results = append(l.results, w.add(result, l.state[i].elem, nil, l.operands...))
		l.results[i].loop = l
	}
}

func (w *writer) stepsOfRound(count, depth int) {
	steps := []func(){w.anyStep, w.cheapStep, w.cheapStep, w.cheapStep, w.choose, w.gather}
	if depth > 0 {
		steps = append(steps, func() { w.loop(depth - 1) })
	}
	for range count {
		oneOf(w, steps...)()
	}
}

func valuesOf(values []*value) (list []expr.Value) {
	for _, v := range values {
		list = append(list, v.Value)
	}
	return list
}

// findOperands adds the values that the rounds use, and that do not depend on the state.
func (l *loop) findOperands() {
	changes := map[*value]bool{}
	var visit func(*value) bool
	visit = func(v *value) bool {
		if _, known := changes[v]; !known {
			changes[v] = slices.Contains(l.state, v) || slices.ContainsFunc(v.args, visit)
		}
		return changes[v]
	}
	seen := map[*value]bool{}
	for pending := append([]*value{l.more}, l.next...); len(pending) > 0; pending = pending[1:] {
		switch v := pending[0]; {
		case seen[v]:
		case visit(v):
			pending = append(pending, v.args...)
		default:
			l.operands = append(l.operands, v)
		}
		seen[pending[0]] = true
	}
}

// unfused returns the last state. Every element makes every round, but keeps its state once it is done.
func (l *loop) unfused(m Matrix, operands []suite.Slice) []suite.Slice {
	state := slices.Clone(operands[:len(l.state)])
	for range l.limit {
		known := computed{}
		for i, operand := range l.operands[len(l.state):] {
			known[operand] = operands[len(l.state)+i]
		}
		for i, variable := range l.state {
			known[variable] = state[i]
		}
		more := known.of(l.more, m).Bytes
		for i, v := range l.next {
			next, size := known.of(v, m).Bytes, v.elem.Size()
			state[i].Bytes = slices.Clone(state[i].Bytes)
			for at, b := range next {
				if more[at/size] == 1 {
					state[i].Bytes[at] = b
				}
			}
		}
	}
	return state
}
