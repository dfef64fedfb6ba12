package ir

import "slices"

// A Statement is a node in its place in a program. A rare path and a loop have a body.
type Statement struct {
	*Node
	Body []Statement
}

// Structure arranges the live nodes as nested statements. Each goes into the innermost rare path
// that holds all its uses, and into a loop only if it varies there. Constants, loop variables and
// results are not statements.
func (k *Kernel) Structure() []Statement {
	live := k.Live()
	loops := k.Graph.enclosingLoops(live)
	s := scopes{make([]*Node, len(k.Graph.Nodes)), make([]bool, len(k.Graph.Nodes))}
	s.use(nil, k.Roots()...)
	for _, n := range slices.Backward(live) {
		in := s.scope[n.ID]
		for in != nil && in.Op == OpLoop && !slices.Contains(loops[n.ID], in) {
			in = s.scope[in.ID]
		}
		s.scope[n.ID] = in

		switch n.Op {
		case OpRare:
			cond, taken, skipped := n.Branch()
			s.use(n, taken...)
			s.use(in, cond)
			s.use(in, skipped...)
		case OpLoop:
			again, vars, first, next := n.Loop()
			s.use(n, again)
			s.use(n, vars...)
			s.use(n, next...)
			s.use(in, first...)
		default:
			s.use(in, n.Args...)
		}
	}

	bodies := map[*Node][]Statement{}
	for _, n := range live {
		if in := s.scope[n.ID]; n.Op != OpConst && n.Op != OpLoopVar && n.Op != OpResult {
			bodies[in] = append(bodies[in], Statement{n, bodies[n]})
		}
	}
	return bodies[nil]
}

// scopes has, by ID, the rare path or loop that each used node lies in. The top level is nil.
type scopes struct {
	scope []*Node
	used  []bool
}

// use moves the nodes outward until they can be seen from a scope.
func (s scopes) use(in *Node, nodes ...*Node) {
	for _, n := range nodes {
		if s.used[n.ID] {
			s.scope[n.ID] = s.common(in, s.scope[n.ID])
		} else {
			s.scope[n.ID], s.used[n.ID] = in, true
		}
	}
}

// common returns the innermost scope that holds both a and b. A scope has a lower ID than those around it.
func (s scopes) common(a, b *Node) *Node {
	for a != b && a != nil && b != nil {
		if a.ID < b.ID {
			a = s.scope[a.ID]
		} else {
			b = s.scope[b.ID]
		}
	}
	if a != b {
		return nil
	}
	return a
}
