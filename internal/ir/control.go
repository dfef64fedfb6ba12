package ir

import "slices"

// Rare returns Select(m, unusual, usual), and says that m is seldom true:
// work that only the unusual value needs is skipped unless some lane wants it.
func Rare[U Real](m Mask, unusual U, usual Float) Float {
	return RareAll(m, []Float{{floats(unusual, usual)[0]}}, []Float{usual})[0]
}

// Mend is [Rare] for a value that equals usual wherever m is false, and so needs no selection.
func Mend(m Mask, mended, usual Float) Float {
	return results(m.Graph.Add(Attrs{Op: OpRare}, m.Node, mended.Node, usual.Node))[0]
}

// RareInt is [Rare] for integers.
func RareInt(m Mask, unusual, usual Int) Int {
	return Bits(Rare(m, FromBits(unusual), FromBits(usual)))
}

// RareAll is [Rare] for several values that share their work.
// Integers pass through it as [FromBits] of themselves.
func RareAll(m Mask, unusual, usual []Float) []Float {
	args := []*Node{m.Node}
	for i := range usual {
		if taken := unusual[i].Node; changesOnlyWithin(taken, usual[i].Node, m.Node) {
			args = append(args, taken)
		} else {
			args = append(args, m.choose(taken, usual[i].Node))
		}
	}
	return results(m.Graph.Add(Attrs{Op: OpRare}, append(args, nodesOf(usual)...)...))
}

// changesOnlyWithin reports whether value is a rare change to usual, under a condition that implies m.
func changesOnlyWithin(value, usual, m *Node) bool {
	if value.Op != OpResult || value.Args[0].Op != OpRare {
		return false
	}
	cond, _, skipped := value.Args[0].Branch()
	return skipped[value.Imm] == usual && implies(cond, m)
}

func implies(a, b *Node) bool {
	return a == b || (a.Op == OpAnd || a.Op == OpAndNot) && implies(a.Args[0], b) || a.Op == OpAnd && implies(a.Args[1], b)
}

// While replaces the state by step(state) in each lane for as long as more(state) holds there.
// It counts as a rare path. Loops do not nest.
func While(state []Float, more func([]Float) Mask, step func([]Float) []Float) []Float {
	g := state[0].Graph
	vars := make([]Float, len(state))
	for i, s := range state {
		vars[i] = Float{g.LoopVar(s.Type)}
	}
	active, next := more(vars), step(vars)
	for i := range next {
		next[i] = Select(active, next[i], vars[i])
	}
	args := slices.Concat([]*Node{more(next).Node}, nodesOf(vars), nodesOf(state), nodesOf(next))
	return RareAll(more(state), results(g.Add(Attrs{Op: OpLoop}, args...)), state)
}

// LoopVar returns a new state variable for a loop.
func (g *Graph) LoopVar(t Type) *Node {
	g.loopVars++
	return g.Add(Attrs{Op: OpLoopVar, Type: t, Imm: g.loopVars})
}

// Branch takes an OpRare apart. Its results are taken if cond is true in any lane and
// otherwise skipped; in a lane where cond is false the two are equal.
func (n *Node) Branch() (cond *Node, taken, skipped []*Node) {
	count := len(n.Args) / 2
	return n.Args[0], n.Args[1 : 1+count], n.Args[1+count:]
}

// Loop takes an OpLoop apart. The variables start at first, and take the values next, once
// and then for as long as again is true in any lane. Their last values are the results.
func (n *Node) Loop() (again *Node, vars, first, next []*Node) {
	count := len(n.Args) / 3
	return n.Args[0], n.Args[1 : 1+count], n.Args[1+count : 1+2*count], n.Args[1+2*count:]
}

// Result returns result i of an OpRare or OpLoop.
func (n *Node) Result(i int) *Node {
	return n.Graph.Add(Attrs{Op: OpResult, Type: n.Args[1+i].Type, Imm: uint64(i)}, n)
}

// results adds them all to the graph, so that walking it later adds nothing.
func results(construct *Node) []Float {
	out := make([]Float, len(construct.Args)/map[Op]int{OpRare: 2, OpLoop: 3}[construct.Op])
	for i := range out {
		out[i] = Float{construct.Result(i)}
	}
	return out
}

func nodesOf(values []Float) []*Node {
	nodes := make([]*Node, len(values))
	for i, v := range values {
		nodes[i] = v.Node
	}
	return nodes
}
