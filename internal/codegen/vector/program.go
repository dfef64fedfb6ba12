package vector

import (
	"cmp"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A step is a node with its instruction, or with its body.
type step struct {
	*ir.Node
	inst Inst
	body []step
	// The positions of its start and its end, which are one unless it has a body.
	start, end int
}

// A program is the scheduled instructions of a loop's body.
type program struct {
	steps []step
	uses  map[*ir.Node][]int // the positions at which each value is needed, ascending
	size  int
	cuts  []int // the positions at which stages start, after the first
}

// newProgram picks the instructions for a kernel that spread made.
func newProgram(k *ir.Kernel, m Machine, partial bool) *program {
	users := map[*ir.Node]int{}
	for _, n := range k.Live() {
		for _, a := range n.Args {
			users[a]++
		}
	}
	context := Context{SingleUse: func(n *ir.Node) bool { return users[n] == 1 }, Partial: partial}

	// Going backwards drops each node that all its users have absorbed.
	needed := map[*ir.Node]bool{}
	var pick func([]ir.Statement) []step
	pick = func(statements []ir.Statement) (steps []step) {
		for _, s := range slices.Backward(statements) {
			next := step{Node: s.Node, inst: Inst{Uses: s.Args}}
			if s.Kind != ir.KindNone && !needed[s.Node] {
				continue
			}
			if s.Op != ir.OpRare && s.Op != ir.OpLoop && s.Op != ir.OpExit && s.Op != OpVector {
				next.inst = m.Select(s.Node, context)
			}
			for _, u := range next.inst.Uses {
				needed[u] = true
			}
			if next.body = pick(s.Body); s.Op != OpVector {
				steps = append(steps, next)
			}
		}
		slices.Reverse(steps)
		return steps
	}

	steps := pick(k.Graph.Structure(k.Stores...))
	if exit := k.Stores[0]; exit.Op == ir.OpExit {
		steps = exitFirst(steps, k.Graph.Live(exit))
	}
	return programOf(steps)
}

func programOf(steps []step) *program {
	p := &program{steps: steps, uses: map[*ir.Node][]int{}}
	p.number(steps)
	return p
}

// exitFirst moves the test for rare lanes ahead, so that little work is lost when it fails.
func exitFirst(steps []step, forExit []*ir.Node) []step {
	rank := func(s step) int {
		if slices.Contains(forExit, s.Node) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(rank(a), rank(b)) })
	return steps
}

func (p *program) number(steps []step) {
	use := func(nodes ...*ir.Node) {
		for _, n := range nodes {
			p.uses[n] = append(p.uses[n], p.size)
		}
	}
	for i := range steps {
		s := &steps[i]
		p.size++
		s.start = p.size
		switch s.Op {
		case ir.OpRare:
			cond, taken, skipped := s.Branch()
			use(cond)
			use(skipped...)
			p.number(s.body)
			p.size++
			use(taken...)
		case ir.OpLoop:
			again, vars, first, next := s.Loop()
			use(first...)
			p.number(s.body)
			p.size++
			use(again)
			use(next...)
			use(invariants(s.body, vars, next)...)
		case opStage:
			p.cuts = append(p.cuts, p.size)
		default:
			use(s.inst.Uses...)
		}
		s.end = p.size
	}
}

// invariants returns the values from outside a loop that its body reads, which must outlive it.
func invariants(body []step, vars, next []*ir.Node) []*ir.Node {
	inside := slices.Clone(vars)
	used := slices.Clone(next)
	each(body, func(s step) {
		inside, used = append(inside, s.Node), append(used, s.inst.Uses...)
	})
	return slices.DeleteFunc(used, func(n *ir.Node) bool {
		return IsConstant(n) || slices.Contains(inside, n) || n.Op == ir.OpResult && slices.Contains(inside, n.Args[0])
	})
}

// nextUse returns the first position after the given one at which n is needed, or 0.
func (p *program) nextUse(n *ir.Node, after int) int {
	uses := p.uses[n]
	if i, _ := slices.BinarySearch(uses, after+1); i < len(uses) {
		return uses[i]
	}
	return 0
}

func (p *program) stageAt(position int) int {
	stage, _ := slices.BinarySearch(p.cuts, position)
	return stage
}

// pressure returns the most vectors and masks that the program holds at once, constants aside.
func (p *program) pressure(t *Target) (vectors, masks int) {
	changes := map[bool][]int{false: make([]int, p.size+2), true: make([]int, p.size+2)}
	starts := map[*ir.Node]int{}
	each(p.steps, func(s step) { starts[s.Node] = s.start })
	for n, uses := range p.uses {
		start, defined := starts[n]
		if n.Op == ir.OpResult {
			start, defined = starts[n.Args[0]], true
		}
		for _, use := range uses {
			if defined && p.stageAt(start) == p.stageAt(use) {
				changes[t.inMask(n)][start]++
				changes[t.inMask(n)][use]--
			}
			start = use
		}
	}
	peak := func(changes []int) (most int) {
		live := 0
		for _, change := range changes {
			live += change
			most = max(most, live)
		}
		return most
	}
	return peak(changes[false]), peak(changes[true])
}

// each visits every step, those of bodies too.
func each(steps []step, visit func(step)) {
	for _, s := range steps {
		visit(s)
		each(s.body, visit)
	}
}

// constants returns those of a block, the most worth a register first: those
// that are used often, and where they cannot be a memory operand.
func (p *program) constants() []*ir.Node {
	var constants []*ir.Node
	gain := map[*ir.Node]int{}
	for _, s := range p.steps {
		for i, u := range s.inst.Uses {
			if !IsConstant(u) {
				continue
			}
			if gain[u] == 0 {
				constants = append(constants, u)
			}
			if gain[u]++; !slices.Contains(s.inst.Memory, i) {
				gain[u]++
			}
		}
	}
	slices.SortStableFunc(constants, func(a, b *ir.Node) int { return cmp.Compare(gain[b], gain[a]) })
	return constants
}

func (t *Target) inMask(n *ir.Node) bool { return n.Kind == ir.KindMask && t.Masks > 0 }
