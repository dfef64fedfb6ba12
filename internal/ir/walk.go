package ir

import "slices"

// A Walker is given a program for one lane, a step at a time.
type Walker interface {
	// Compute defines a node from its operands, or carries out a store.
	Compute(n *Node)
	// Declare defines a variable with a first value, which Assign may later replace.
	Declare(variable, value *Node)
	// Assign sets all the variables at once.
	Assign(variables, values []*Node)
	If(cond *Node, body func())
	// Repeat runs body, and again for as long as it leaves cond true.
	Repeat(cond *Node, body func())
}

// Walk hands the kernel to w. The interpreter and every back end with scalar code are walkers.
func (k *Kernel) Walk(w Walker) { walk(w, k.statements()) }

func walk(w Walker, program []Statement) {
	for _, s := range program {
		switch s.Op {
		case OpRare:
			cond, taken, skipped := s.Branch()
			results := declareResults(w, s.Node, skipped)
			w.If(cond, func() {
				// With one lane the condition is known here, so nothing is blended.
				body, values := s.Body, slices.Clone(taken)
				for i, t := range taken {
					if arm := armTaken(t, cond); arm != nil && madeIn(body, t) && !usedIn(body, t) {
						values[i] = arm
						body = slices.DeleteFunc(slices.Clone(body), func(s Statement) bool { return s.Node == t })
					}
				}
				walk(w, body)
				w.Assign(results, values)
			})
		case OpLoop:
			again, vars, first, next := s.Loop()
			for i, v := range vars {
				w.Declare(v, first[i])
			}
			w.Repeat(again, func() {
				walk(w, s.Body)
				w.Assign(vars, next)
			})
			declareResults(w, s.Node, vars)
		default:
			w.Compute(s.Node)
		}
	}
}

func declareResults(w Walker, construct *Node, values []*Node) []*Node {
	results := make([]*Node, len(values))
	for i, v := range values {
		results[i] = construct.Result(i)
		w.Declare(results[i], v)
	}
	return results
}

// armTaken returns the operand that the selection n gives when cond is true, or nil.
func armTaken(n, cond *Node) *Node {
	switch {
	case n.Op != OpSelect:
	case n.Args[0] == cond:
		return n.Args[1]
	case cond.Op == OpNot && n.Args[0] == cond.Args[0]:
		return n.Args[2]
	}
	return nil
}

func madeIn(program []Statement, n *Node) bool {
	return slices.ContainsFunc(program, func(s Statement) bool { return s.Node == n })
}

func usedIn(program []Statement, n *Node) bool {
	return slices.ContainsFunc(program, func(s Statement) bool {
		return slices.Contains(s.Args, n) || usedIn(s.Body, n)
	})
}
