package decide

import (
	"cmp"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A tree is a test or a leaf. A nil tree leaves its inputs to the whole kernel.
// All its nodes lie in one graph, and none depends on a rare path or a loop.
type tree struct {
	test *ir.Node // a mask
	// leave follows where the test holds. stay is never nil: it is the way that is more usual, or has more work.
	leave, stay *tree
	stores      []*ir.Node // of a leaf
}

func (t *tree) equal(u *tree) bool {
	if t == nil || u == nil {
		return t == u
	}
	return t.test == u.test && slices.Equal(t.stores, u.stores) && t.leave.equal(u.leave) && t.stay.equal(u.stay)
}

// Amounts of work, as sums of latencies.
const (
	slightWork = 30 // about a call's own
	// branchWork is what a test must save if it may be mispredicted half the time.
	branchWork = 150
)

func treeOf(k *ir.Kernel) *tree {
	known := facts{}
	return branch{stores: known.simplify(k.Stores), facts: known, probes: probesOf(k)}.grow()
}

// A branch is a kernel after some tests.
type branch struct {
	stores []*ir.Node
	facts  facts
	probes []probe // those that come this way
	rare   bool    // whether one of the tests has entered a rare path
}

func (b branch) grow() *tree {
	if b.rare && len(b.probes) == 0 {
		return nil
	}
	test, entersRare := b.nextTest()
	if test == nil {
		if !isStraight(b.stores...) {
			return nil
		}
		return &tree{stores: b.stores}
	}
	holds, fails := b.after(test, true), b.after(test, false)
	holds.rare = holds.rare || entersRare
	switch ifHolds, ifFails := holds.grow(), fails.grow(); {
	case ifHolds == nil && ifFails == nil:
		return nil
	case ifFails == nil, ifHolds != nil && !entersRare && work(holds.stores...) > work(fails.stores...):
		return &tree{test: ir.Mask{Node: test}.Not().Node, leave: ifFails, stay: ifHolds}
	default:
		return &tree{test: test, leave: ifHolds, stay: ifFails}
	}
}

// after returns the branch that follows a test.
func (b branch) after(test *ir.Node, outcome bool) branch {
	b.facts = b.facts.with(test, outcome)
	b.stores = b.facts.simplify(b.stores)
	b.probes = slices.DeleteFunc(slices.Clone(b.probes), func(inputs probe) bool { return inputs.holds(test) != outcome })
	return b
}

// nextTest returns the cheapest condition that leads into a rare path, or whose outcome can save much work.
func (b branch) nextTest() (test *ir.Node, entersRare bool) {
	var masks, rare []*ir.Node
	for _, n := range usualNodes(b.stores...) {
		switch {
		case n.Op == ir.OpRare:
			cond, _, _ := n.Branch()
			rare = append(rare, ir.Disjuncts(cond)...)
		case n.Kind == ir.KindMask && n.Op != ir.OpResize:
			masks = append(masks, n)
		case isClamp(n):
			masks = append(masks, choiceOf(n))
		}
	}
	tests := slices.DeleteFunc(slices.Concat(rare, masks), func(m *ir.Node) bool { return !isStraight(m) })
	slices.SortStableFunc(tests, func(a, b *ir.Node) int { return cmp.Compare(work(a), work(b)) })
	for _, m := range tests {
		if isRare := slices.Contains(rare, m); isRare || b.pays(m) {
			return m, isRare
		}
	}
	return nil, false
}

// pays reports whether one outcome of a test saves much of the work, or leaves next to none.
func (b branch) pays(test *ir.Node) bool {
	before := work(b.stores...)
	for _, outcome := range []bool{true, false} {
		left := work(append(b.facts.with(test, outcome).simplify(b.stores), test)...)
		if saved := before - left; saved >= branchWork || saved >= slightWork && left <= slightWork {
			return true
		}
	}
	return false
}

// usualNodes returns the roots and what they depend on if no further rare path is taken, each after its operands.
func usualNodes(roots ...*ir.Node) (nodes []*ir.Node) {
	seen := map[*ir.Node]bool{}
	var visit func(...*ir.Node)
	visit = func(some ...*ir.Node) {
		for _, n := range some {
			if seen[n] {
				continue
			}
			if seen[n] = true; n.Op == ir.OpRare {
				cond, _, skipped := n.Branch()
				visit(cond)
				visit(skipped...)
			} else {
				visit(n.Args...)
			}
			nodes = append(nodes, n)
		}
	}
	visit(roots...)
	return nodes
}

func work(roots ...*ir.Node) (sum int) {
	for _, n := range usualNodes(roots...) {
		if !slices.Contains([]ir.Op{ir.OpConst, ir.OpBitcast, ir.OpNot, ir.OpRare, ir.OpResult}, n.Op) {
			sum += n.Op.Latency()
		}
	}
	return sum
}

// isStraight reports whether the roots depend on no rare path and no loop.
func isStraight(roots ...*ir.Node) bool {
	return !slices.ContainsFunc(usualNodes(roots...), func(n *ir.Node) bool { return n.Op == ir.OpResult || n.Op == ir.OpLoopVar })
}
