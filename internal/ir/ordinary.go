package ir

import "slices"

// Ordinary is the pass that removes rare paths. In their place the result has an exit for each
// condition under which it is wrong, so that a back end can turn to the whole kernel instead.
//
// A rare path stays if a loop depends on it, as on wrong values that loop might never end.
func (k *Kernel) Ordinary() *Kernel {
	needed, feedsLoop := k.ordinaryNodes()
	g, copied := &Graph{}, make(copies, len(k.Graph.Nodes))
	var exits []*Node
	for _, n := range k.Graph.Nodes {
		switch {
		case !needed[n.ID]:
		case n.Op == OpRare && !feedsLoop[n.ID]:
			cond, _, _ := n.Branch()
			for _, term := range Disjuncts(copied[cond.ID]) {
				// An exit that is not new to the graph is in the list already.
				if next := len(g.Nodes); Build(OpExit, KindNone, term).ID == next {
					exits = append(exits, g.Nodes[next])
				}
			}
		case n.Op == OpResult && n.Args[0].Op == OpRare && !feedsLoop[n.Args[0].ID]:
			_, _, skipped := n.Args[0].Branch()
			copied[n.ID] = copied[skipped[n.Index].ID]
		default:
			copied.add(g, n)
		}
	}
	return k.With(g, exits, copied.of(k.Stores)).After("ordinary")
}

// Flatten is the pass that takes every rare path always, so that no branch is left.
func (k *Kernel) Flatten() *Kernel { return k.FlattenIf(func(*Node) bool { return true }) }

// FlattenIf is [Kernel.Flatten] for the rare paths whose conditions pass a test.
func (k *Kernel) FlattenIf(chosen func(cond *Node) bool) *Kernel {
	g, copied := &Graph{}, make(copies, len(k.Graph.Nodes))
	isChosen := func(n *Node) bool { return n.Op == OpRare && chosen(n.Args[0]) }
	for _, n := range k.Live() {
		switch {
		case isChosen(n):
		case n.Op == OpResult && isChosen(n.Args[0]):
			_, taken, _ := n.Args[0].Branch()
			copied[n.ID] = copied[taken[n.Index].ID]
		default:
			copied.add(g, n)
		}
	}
	return k.With(g, nil, copied.of(k.Stores)).After("flatten")
}

// ordinaryNodes reports, by ID, which nodes the ordinary path needs, and on which of those a loop depends.
func (k *Kernel) ordinaryNodes() (needed, feedsLoop []bool) {
	needed, feedsLoop = make([]bool, len(k.Graph.Nodes)), make([]bool, len(k.Graph.Nodes))
	for _, n := range k.Stores {
		needed[n.ID] = true
	}
	for _, n := range slices.Backward(k.Graph.Nodes) {
		if !needed[n.ID] {
			continue
		}
		operands := n.Args
		if n.Op == OpRare && !feedsLoop[n.ID] {
			cond, _, skipped := n.Branch()
			operands = append([]*Node{cond}, skipped...)
		}
		for _, a := range operands {
			needed[a.ID] = true
			feedsLoop[a.ID] = feedsLoop[a.ID] || feedsLoop[n.ID] || n.Op == OpLoop
		}
	}
	return needed, feedsLoop
}

// Disjuncts returns the conditions of which mask is the "or".
func Disjuncts(mask *Node) []*Node {
	switch mask.Op {
	case OpOr:
		return append(Disjuncts(mask.Args[0]), Disjuncts(mask.Args[1])...)
	case OpResize:
		return Disjuncts(mask.Args[0])
	}
	return []*Node{mask}
}
