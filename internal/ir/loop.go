package ir

import "slices"

// A Variable is the address of a [Float], an [Int] or a [Mask] that a loop changes.
type Variable interface{ node() **Node }

func (x *Float) node() **Node { return &x.Node }
func (i *Int) node() **Node   { return &i.Node }
func (m *Mask) node() **Node  { return &m.Node }

// While repeats step in each lane for as long as more holds there. Both functions read Go variables,
// and step assigns to them; those that it assigns to must be listed. This counts halvings:
//
//	While(func() Mask { return Less(1, x) }, func() { x, n = Mul(x, 0.5), IAdd(n, 1) }, &x, &n)
//
// Loops may nest. A vector goes round until its last lane is done, and so do its lanes past the end
// of a slice or on the unused side of a selection: so the loop must end for any first values.
func While(more func() Mask, step func(), variables ...Variable) {
	// The lanes that are still active are one more variable. In the others, a step changes nothing.
	active := more()
	variables = append(slices.Clip(variables), &active)

	g := active.Graph
	vars, first, next := make([]*Node, len(variables)), make([]*Node, len(variables)), make([]*Node, len(variables))
	for i, v := range variables {
		first[i] = *v.node()
		vars[i] = g.LoopVar(first[i].Type)
		*v.node() = vars[i]
	}
	step()
	for i, v := range variables {
		*v.node() = active.Choose(*v.node(), vars[i])
	}
	active = more()
	for i, v := range variables {
		next[i] = *v.node()
	}

	loop := g.Add(Attrs{Op: OpLoop}, slices.Concat([]*Node{active.Node}, vars, first, next)...)
	for i, v := range variables {
		*v.node() = loop.Results[i]
	}
}

// Iterate is [While] for a loop that need not end by itself. It makes at most limit rounds, which
// must be at least one, and returns the last state. Given the state, round returns whether a lane is
// to go on, and its next state if so. As one function computes both, they share what they have in common.
func Iterate(first []*Node, limit Int, round func(state []*Node) (more Mask, next []*Node)) []*Node {
	g, vars := limit.Graph, make([]*Node, len(first))
	for i := range vars {
		vars[i] = g.LoopVar(first[i].Type)
	}
	// A lane that is done keeps its state, and so stays done. All the others have made the same number of rounds.
	more, next := round(slices.Clone(vars))
	for i, v := range vars {
		next[i] = more.Choose(next[i], v)
	}
	before := Int{g.LoopVar(limit.Type)}
	after := IAdd(before, 1)
	again := ILess(after, limit).And(more)
	args := slices.Concat([]*Node{again.Node}, vars, []*Node{before.Node}, first, []*Node{limit.Const(0).Node}, next, []*Node{after.Node})
	return slices.Clone(g.Add(Attrs{Op: OpLoop}, args...).Results[:len(vars)])
}

// LoopVar returns a new variable for a loop.
func (g *Graph) LoopVar(t Type) *Node {
	g.loopVars++
	return g.Add(Attrs{Op: OpLoopVar, Type: t, Index: g.loopVars})
}

// Loop takes an OpLoop apart. The variables start at first, and take the values next, once and
// then for as long as again is true in any lane of a vector. Their last values are the results.
func (n *Node) Loop() (again *Node, vars, first, next []*Node) {
	count := len(n.Args) / 3
	return n.Args[0], n.Args[1 : 1+count], n.Args[1+count : 1+2*count], n.Args[1+2*count:]
}

// enclosingLoops returns, by ID, the loops with whose variables each of the live nodes varies.
// Such a node must be computed inside them.
func (g *Graph) enclosingLoops(live []*Node) [][]*Node {
	loops := make([][]*Node, len(g.Nodes))
	for _, n := range live {
		if n.Op == OpLoop {
			_, vars, _, _ := n.Loop()
			for _, v := range vars {
				loops[v.ID] = append(loops[v.ID], n)
			}
		}
	}
	for _, n := range live {
		for _, a := range n.Args {
			for _, loop := range loops[a.ID] {
				if loop != n && !slices.Contains(loops[n.ID], loop) {
					loops[n.ID] = append(loops[n.ID], loop)
				}
			}
		}
	}
	return loops
}
