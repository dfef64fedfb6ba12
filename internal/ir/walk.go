package ir

import "slices"

// A Walker is given a program for one lane, a step at a time.
type Walker interface {
	// Compute defines a node from its operands, or carries out a store or an exit.
	Compute(n *Node)
	// Declare defines a variable with a first value, which Assign may later replace.
	Declare(variable, value *Node)
	// Assign sets all the variables at once.
	Assign(variables, values []*Node)
	// If runs body if cond is true.
	If(cond *Node, body func())
	// Repeat runs body, and again for as long as it leaves cond true.
	Repeat(cond *Node, body func())
}

// Walk hands the kernel to w. The interpreter and every back end with scalar code are walkers.
func (k *Kernel) Walk(w Walker) {
	k.walkOnce.Do(func() { k.walked = forOneLane(k.Structure(), k.Graph.Users(k.Live())) })
	walk(w, k.walked)
}

// A laneStatement is a [Statement] of a program for one lane.
type laneStatement struct {
	*Node
	body  []laneStatement
	taken []*Node // the results of a rare path that is taken
}

func walk(w Walker, program []laneStatement) {
	for _, s := range program {
		switch s.Op {
		case OpRare:
			cond, _, skipped := s.Branch()
			declareAll(w, s.Results, skipped)
			w.If(cond, func() {
				walk(w, s.body)
				w.Assign(s.Results, s.taken)
			})
		case OpLoop:
			again, vars, first, next := s.Loop()
			declareAll(w, vars, first)
			w.Repeat(again, func() {
				walk(w, s.body)
				w.Assign(vars, next)
			})
			declareAll(w, s.Results, vars)
		default:
			w.Compute(s.Node)
		}
	}
}

func declareAll(w Walker, variables, values []*Node) {
	for i, v := range variables {
		w.Declare(v, values[i])
	}
}

// forOneLane drops the selections with which rare paths end. A vector needs them for its
// usual lanes, but a single lane is on a rare path only if the condition is true.
func forOneLane(program []Statement, users []int) []laneStatement {
	out := make([]laneStatement, len(program))
	for i, s := range program {
		out[i] = laneStatement{Node: s.Node, body: forOneLane(s.Body, users)}
		if s.Op != OpRare {
			continue
		}
		cond, taken, skipped := s.Branch()
		out[i].taken = slices.Clone(taken)
		for j, t := range taken {
			if unusual, usual := armsBy(cond, t); usual == skipped[j] && users[t.ID] == 1 {
				out[i].taken[j] = unusual
				out[i].body = slices.DeleteFunc(out[i].body, func(s laneStatement) bool { return s.Node == t })
			}
		}
	}
	return out
}

// armsBy returns what n gives where cond is true and where it is false, if n selects by cond.
func armsBy(cond, n *Node) (ifTrue, ifFalse *Node) {
	switch {
	case n.Op != OpSelect:
	case n.Args[0] == cond:
		return n.Args[1], n.Args[2]
	case cond.Op == OpNot && n.Args[0] == cond.Args[0]:
		return n.Args[2], n.Args[1]
	}
	return nil, nil
}
