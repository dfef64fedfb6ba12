package ir

// Eval interprets the kernel on one element. It takes and returns the bits of each part of
// each parameter, in order. It reports whether the operation set fixes every bit of the results,
// which it does not if an exit is taken.
func (k *Kernel) Eval(inputs []uint64) (outputs []uint64, defined bool) {
	e := k.newEvaluator(inputs)
	k.Walk(e)
	return e.outputs, e.defined
}

// RarePathsOf returns the conditions of the rare paths that one element takes.
func (k *Kernel) RarePathsOf(inputs []uint64) []*Node {
	e := k.newEvaluator(inputs)
	k.Walk(e)
	return e.taken
}

func (k *Kernel) newEvaluator(inputs []uint64) *evaluator {
	e := &evaluator{kernel: k, lanes: make([]lane, len(k.Graph.Nodes)), defined: true}
	e.inputs = make([][]uint64, len(k.Params))
	for i, p := range k.Params {
		if !p.Output {
			e.inputs[i], inputs = inputs[:p.Elem.Parts()], inputs[p.Elem.Parts():]
		}
	}
	return e
}

// Eval interprets the node's operation on the bits of its operands. A mask is 0 or 1.
func (n *Node) Eval(operands ...uint64) uint64 {
	lanes := make([]lane, len(operands))
	for i, bits := range operands {
		lanes[i].bits = bits
	}
	return apply(n, lanes).bits
}

type evaluator struct {
	kernel  *Kernel
	lanes   []lane // by node
	inputs  [][]uint64
	outputs []uint64
	defined bool
	taken   []*Node // the conditions of rare paths
}

func (e *evaluator) value(n *Node) lane {
	if n.Op == OpConst {
		return lane{bits: n.Bits}
	}
	return e.lanes[n.ID]
}

func (e *evaluator) values(nodes []*Node) []lane {
	out := make([]lane, len(nodes))
	for i, n := range nodes {
		out[i] = e.value(n)
	}
	return out
}

// observe returns the bits of a value that a result or a branch depends on.
func (e *evaluator) observe(n *Node) uint64 {
	e.defined = e.defined && e.value(n).certainty == known
	return e.value(n).bits
}

func (e *evaluator) Compute(n *Node) {
	switch n.Op {
	case OpLoad:
		e.lanes[n.ID] = lane{bits: e.kernel.Params[n.Param].Elem.Extend(e.inputs[n.Param][n.Offset]) & n.Width.allBits()}
	case OpStore:
		// An integer is cut to the size of its element, but the encoding of a float must fit.
		bits := e.observe(n.Args[0])
		e.defined = e.defined && (bits>>(8*n.Size) == 0 || !e.kernel.Params[n.Param].Elem.Encoded())
		e.outputs = append(e.outputs, bits&Width(8*n.Size).allBits())
	case OpExit:
		e.defined = e.observe(n.Args[0]) == 0 && e.defined
	default:
		e.lanes[n.ID] = apply(n, e.values(n.Args))
	}
}

func (e *evaluator) Declare(variable, value *Node) { e.lanes[variable.ID] = e.value(value) }

func (e *evaluator) Assign(variables, values []*Node) {
	for i, v := range e.values(values) {
		e.lanes[variables[i].ID] = v
	}
}

func (e *evaluator) If(cond *Node, body func()) {
	if e.observe(cond) != 0 {
		e.taken = append(e.taken, cond)
		body()
	}
}

func (e *evaluator) Repeat(cond *Node, body func()) {
	// On undefined values a loop need not end.
	for again := true; again; again = e.observe(cond) != 0 && e.defined {
		body()
	}
}
