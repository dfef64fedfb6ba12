package ir

import "slices"

// Ordinary returns the kernel without its rare paths. Its first roots are an OpExit
// for each condition under which it is wrong, and the whole kernel is needed.
func (k *Kernel) Ordinary() *Kernel {
	needed := map[*Node]bool{}
	var visit func(...*Node)
	visit = func(nodes ...*Node) {
		for _, n := range nodes {
			if needed[n] {
				continue
			}
			needed[n] = true
			if n.Op == OpRare {
				cond, _, skipped := n.Branch()
				visit(cond)
				visit(skipped...)
			} else {
				visit(n.Args...)
			}
		}
	}
	visit(k.Stores...)

	g, copies := &Graph{}, map[*Node]*Node{}
	var exits []*Node
	for _, n := range k.Live() {
		switch {
		case !needed[n]:
		case n.Op == OpRare:
			for _, term := range terms(copies[n.Args[0]]) {
				if exit := g.Add(Attrs{Op: OpExit}, term); !slices.Contains(exits, exit) {
					exits = append(exits, exit)
				}
			}
		case n.Op == OpResult:
			_, _, skipped := n.Args[0].Branch()
			copies[n] = copies[skipped[n.Imm]]
		default:
			copies[n] = g.Add(n.Attrs, lookUpAll(copies, n.Args)...)
		}
	}
	return &Kernel{Name: k.Name, Params: k.Params, Graph: g, Stores: append(exits, lookUpAll(copies, k.Stores)...), Rows: k.Rows}
}

// terms returns the conditions of which mask is the disjunction.
func terms(mask *Node) []*Node {
	switch mask.Op {
	case OpOr:
		return append(terms(mask.Args[0]), terms(mask.Args[1])...)
	case OpResize:
		return terms(mask.Args[0])
	}
	return []*Node{mask}
}
