package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// All the vectors of a step go round a loop together, until the last of their lanes is done.
// Each round is one chain of dependent instructions, so the other vectors are what hides its latency.

// countersOf returns the variables that count the rounds of a loop. Such a one is the same in every lane, so one vector serves for all.
func countersOf(k *ir.Kernel) (counters []*ir.Node) {
	for _, n := range k.Graph.Nodes {
		if n.Op != ir.OpLoop {
			continue
		}
		_, vars, first, next := n.Loop()
		for i, v := range vars {
			if first[i].Op == ir.OpConst && next[i].Op == ir.OpIAdd && next[i].Args[0] == v && next[i].Args[1].Op == ir.OpConst {
				counters = append(counters, v)
			}
		}
	}
	return counters
}

func (v *vectorizer) loopVar(n *ir.Node) []*ir.Node {
	if slices.Contains(v.counters, n) {
		shared := v.graph.LoopVar(n.Type)
		return v.each(n.Width, func(int) *ir.Node { return shared })
	}
	return v.each(n.Width, func(int) *ir.Node { return v.graph.LoopVar(n.Type) })
}

// loop gives the results of a loop their vectors.
func (v *vectorizer) loop(n *ir.Node) {
	again, vars, first, next := n.Loop()
	counts := make([]int, len(vars))
	for i, variable := range vars {
		counts[i] = distinct(v.vectors[variable.ID])
	}
	args := []*ir.Node{v.anyLane(again)}
	for _, values := range [][]*ir.Node{vars, first, next} {
		for i, value := range values {
			args = append(args, v.vectors[value.ID][:counts[i]]...)
		}
	}
	results := v.graph.Add(n.Attrs, args...).Results
	for i, r := range n.Results {
		v.vectors[r.ID] = v.each(r.Width, func(j int) *ir.Node { return results[j%counts[i]] })
		results = results[counts[i]:]
	}
}

// distinct returns how many vectors a value has, if those that it shares count once.
func distinct(vectors []*ir.Node) int { return len(slices.Compact(slices.Clone(vectors))) }

// anyLane returns a mask with a true lane exactly if a condition holds in some vector.
// A term of it that all vectors share, such as the test of a counter, is applied only once.
func (v *vectorizer) anyLane(cond *ir.Node) *ir.Node {
	if cond.Op == ir.OpAnd {
		if first := v.vectors[cond.Args[0].ID]; len(first) > 1 && distinct(first) == 1 {
			return ir.Build(ir.OpAnd, ir.KindMask, first[0], anyOf(v.vectors[cond.Args[1].ID]))
		}
	}
	return anyOf(v.vectors[cond.ID])
}
