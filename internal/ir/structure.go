package ir

// A Statement is a node in its place in a program. OpRare and OpLoop have a body.
type Statement struct {
	*Node
	Body []Statement
}

// Structure arranges the nodes that the roots need as a program. Each goes into the
// innermost rare path that holds all its uses, and into a loop only if it varies there.
// Constants, loop variables and results are not statements.
func (g *Graph) Structure(roots ...*Node) []Statement {
	live := g.Live(roots...)
	varies := map[*Node]bool{}
	for _, n := range live {
		varies[n] = n.Op == OpLoopVar
		for _, a := range n.Args {
			varies[n] = varies[n] || varies[a] && n.Op != OpLoop
		}
	}

	// A scope is named by its construct, and the top level by nil. Inner ones have lower IDs.
	scope := map[*Node]*Node{}
	use := func(in *Node, nodes ...*Node) {
		for _, n := range nodes {
			here := in
			if other, used := scope[n]; used {
				for here != other {
					if other == nil || here != nil && here.ID < other.ID {
						here = scope[here]
					} else {
						other = scope[other]
					}
				}
			}
			scope[n] = here
		}
	}
	use(nil, roots...)
	for i := len(live) - 1; i >= 0; i-- {
		n := live[i]
		if in := scope[n]; in != nil && in.Op == OpLoop && !varies[n] {
			scope[n] = scope[in]
		}
		switch n.Op {
		case OpRare:
			cond, taken, skipped := n.Branch()
			use(n, taken...)
			use(scope[n], append([]*Node{cond}, skipped...)...)
		case OpLoop:
			again, vars, first, next := n.Loop()
			use(n, append(append([]*Node{again}, vars...), next...)...)
			use(scope[n], first...)
		default:
			use(scope[n], n.Args...)
		}
	}

	bodies := map[*Node][]Statement{}
	for _, n := range live {
		if n.Op != OpConst && n.Op != OpLoopVar && n.Op != OpResult {
			bodies[scope[n]] = append(bodies[scope[n]], Statement{n, bodies[n]})
		}
	}
	return bodies[nil]
}
