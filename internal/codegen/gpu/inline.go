package gpu

import (
	"github.com/devmath-go/devmath/internal/ir"
)

// inline writes a lowered kernel for one element, given the value of each of its loads. It returns the
// value of each of its stores. If the kernel has exits, exited is true where those values are wrong.
func (t *thread) inline(k *ir.Kernel, loaded func(load *ir.Node) value) (stored []value, exited value) {
	w := &inliner{thread: t, loaded: loaded, values: make([]value, len(k.Graph.Nodes))}
	k.Walk(w)
	for _, store := range k.Stores {
		v := w.valueOf(store.Args[0])
		if store.Args[0].Op == ir.OpConst {
			v = t.variable(v) // as not every statement takes a literal
		}
		stored = append(stored, v)
	}
	for i, exit := range k.Exits {
		if cond := w.valueOf(exit.Args[0]); i == 0 {
			exited = cond
		} else {
			exited = t.op(ir.OpOr, exited, cond)
		}
	}
	return stored, exited
}

// evaluate returns the outputs of a kernel, given one value for each input.
func (t *thread) evaluate(k *ir.Kernel, inputs ...value) []value {
	firstInput := len(k.Outputs())
	outputs, _ := t.inline(t.dialect.lower(k), func(load *ir.Node) value { return inputs[load.Param-firstInput] })
	return outputs
}

// apply returns f of some values of type e.
func (t *thread) apply(e ir.Elem, f func(...*ir.Node) *ir.Node, values ...value) value {
	return t.evaluate(ir.Trace("apply", ir.Variant{T: e}, func(c *ir.Call) {
		lanes := make([]*ir.Node, len(values))
		for i := range lanes {
			lanes[i] = c.Input("x", e)
		}
		c.Output("dst", e, f(lanes...))
	}), values...)[0]
}

// fromBits returns the element whose encoding is the low bits of a 64-bit integer.
func (t *thread) fromBits(e ir.Elem, bits value) value {
	return t.evaluate(ir.Trace("fromBits", ir.Variant{}, func(c *ir.Call) {
		c.Output("dst", e, ir.AsLoaded(c.Input("bits", ir.Uint64), e))
	}), t.variable(bits))[0]
}

// An inliner is the [ir.Walker] that writes a kernel's statements.
type inliner struct {
	*thread
	loaded func(load *ir.Node) value
	values []value // by the ID of the node
}

func (w *inliner) valueOf(n *ir.Node) value {
	if n.Op == ir.OpConst {
		return w.constant(n.Type, n.Bits)
	}
	return w.values[n.ID]
}

func (w *inliner) Compute(n *ir.Node) {
	switch n.Op {
	case ir.OpStore, ir.OpExit:
		// These are left to the caller of inline.
	case ir.OpLoad:
		w.values[n.ID] = w.loaded(n)
	case ir.OpResize:
		w.values[n.ID] = w.resize(w.valueOf(n.Args[0]), n.Width)
	case ir.OpFetch:
		w.values[n.ID] = w.fetch(n, w.valueOf(n.Args[0]), w.valueOf(n.Args[1]), w.valueOf(n.Args[2]))
	case ir.OpShl:
		w.values[n.ID] = w.shift(ir.OpShl, w.valueOf(n.Args[0]), n.Shift)
	case ir.OpLookup:
		w.values[n.ID] = w.lookUp(n.Table, n.Type, w.valueOf(n.Args[0]))
	default:
		s := statement{n: n.Shift, mode: n.Mode}
		for _, a := range n.Args {
			if w.dialect.arithmetic[n.Op] != "" {
				s.operands = append(s.operands, w.withModifiers(a, ir.OpNeg, ir.OpAbs))
			} else {
				s.operands = append(s.operands, w.valueOf(a))
			}
		}
		w.values[n.ID] = w.define(storage{Type: n.Type}, w.dialect.template(n.Op), s)
		w.noteNarrowing(n, w.values[n.ID], s.operands)
	}
}

// withModifiers returns the value of an operand of arithmetic. Where that is
// made by the given operations, from the outside in, it uses their modifiers.
func (w *inliner) withModifiers(n *ir.Node, ops ...ir.Op) value {
	for i, op := range ops {
		if modifier := w.dialect.modifiers[op]; n.Op == op && modifier != "" {
			return w.define(storage{Type: n.Type}, modifier, on(w.withModifiers(n.Args[0], ops[i+1:]...)))
		}
	}
	return w.valueOf(n)
}

func (w *inliner) Declare(variable, first *ir.Node) {
	w.values[variable.ID] = w.variable(w.valueOf(first))
}

// Assign copies the values first, as one may be a variable that is being set.
func (w *inliner) Assign(variables, values []*ir.Node) {
	copies := make([]value, len(values))
	for i, v := range values {
		copies[i] = w.variable(w.valueOf(v))
	}
	for i, v := range variables {
		w.assign(always, w.valueOf(v), copies[i])
	}
}

func (w *inliner) If(cond *ir.Node, body func()) { w.when(w.valueOf(cond), body) }

func (w *inliner) Repeat(cond *ir.Node, body func()) {
	w.loop(func() value {
		body()
		return w.valueOf(cond)
	})
}
