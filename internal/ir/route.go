package ir

// Route interprets the kernel as [Kernel.Eval] does, and returns a hash of the choices made on the way: the
// conditions, the entries of tables, and the integers that are shifted into an exponent or a sign. Between
// neighbouring inputs with different routes lies a seam, where one approximation hands over to another.
func (k *Kernel) Route(inputs []uint64) uint64 {
	r := &router{evaluator: k.newEvaluator(inputs)}
	k.Walk(r)
	return r.hash
}

type router struct {
	*evaluator
	hash uint64
}

func (r *router) Compute(n *Node) {
	const prime = 0x100000001b3 // of the FNV hash
	r.evaluator.Compute(n)
	switch {
	case n.Op == OpLookup:
		entry := r.value(n.Args[0]).bits % uint64(n.Table.Len(n.Width))
		r.hash = (r.hash ^ entry) * prime
	case n.Kind == KindMask, n.Op == OpShl:
		r.hash = (r.hash ^ r.value(n).bits) * prime
	}
}
