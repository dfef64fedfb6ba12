package vector

import (
	"slices"
	"sort"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A step is a node with its instruction, or a rare path or a loop with its body.
type step struct {
	*ir.Node
	Selection
	body []step
	// The positions of its start and its end in the schedule, which are the same unless it has a body.
	start, end int
}

func (s step) hasBody() bool { return s.Op == ir.OpRare || s.Op == ir.OpLoop }

// A schedule is the body of one of a kernel's loops, as instructions that have an order but no registers yet.
type schedule struct {
	kernel *ir.Kernel
	steps  []step
	size   int   // the last position; the first is 1
	cuts   []int // the positions at which stages start, after the first

	// By ID:
	definedAt []int   // zero for a constant
	usedAt    [][]int // ascending

	openLoops []openLoop // while the steps are numbered, the outermost first
}

// An openLoop collects the values from before a loop that its body reads. They must last until it ends.
type openLoop struct {
	start      int
	invariants []*ir.Node
}

// newSchedule ends the named pass, which has put the steps in order.
func newSchedule(k *ir.Kernel, steps []step, pass string) *schedule {
	nodes := len(k.Graph.Nodes)
	s := &schedule{kernel: k, steps: steps, definedAt: make([]int, nodes), usedAt: make([][]int, nodes)}
	s.number(steps)
	ir.Dump(k.Name, pass, s)
	return s
}

// number gives the steps their positions, and notes where each value is defined and used.
func (s *schedule) number(steps []step) {
	for i := range steps {
		step := &steps[i]
		s.size++
		step.start = s.size
		switch step.Op {
		case ir.OpRare:
			cond, taken, skipped := step.Branch()
			s.use(cond)
			s.use(skipped...)
			s.define(step.Results...)
			s.number(step.body)
			s.size++
			s.use(taken...)
		case ir.OpLoop:
			s.numberLoop(step)
		case opStage:
			s.cuts = append(s.cuts, s.size)
		default:
			s.use(step.Uses...)
			s.define(step.Node)
		}
		step.end = s.size
	}
}

func (s *schedule) numberLoop(loop *step) {
	again, vars, first, next := loop.Loop()
	s.use(first...)
	s.define(vars...)
	s.openLoops = append(s.openLoops, openLoop{start: s.size})
	s.number(loop.body)
	s.size++
	s.use(again)
	s.use(next...)
	last := len(s.openLoops) - 1
	invariants := s.openLoops[last].invariants
	s.openLoops = s.openLoops[:last]
	s.use(invariants...)
	s.define(loop.Results...)
}

func (s *schedule) define(nodes ...*ir.Node) {
	for _, n := range nodes {
		s.definedAt[n.ID] = s.size
	}
}

func (s *schedule) use(nodes ...*ir.Node) {
	for _, n := range nodes {
		s.usedAt[n.ID] = append(s.usedAt[n.ID], s.size)
		if IsConstant(n) {
			continue
		}
		if s.definedAt[n.ID] == 0 {
			panic("vector: " + s.kernel.Name + " uses " + n.String() + " before it is computed")
		}
		if i := slices.IndexFunc(s.openLoops, func(l openLoop) bool { return l.start > s.definedAt[n.ID] }); i >= 0 {
			s.openLoops[i].invariants = append(s.openLoops[i].invariants, n)
		}
	}
}

// nextUse returns the first position after the given one at which n is needed, or 0.
func (s *schedule) nextUse(n *ir.Node, after int) int {
	uses := s.usedAt[n.ID]
	if len(uses) == 0 || uses[len(uses)-1] <= after {
		return 0
	}
	i, _ := slices.BinarySearch(uses, after+1)
	return uses[i]
}

func (s *schedule) stageAt(position int) int {
	stage, _ := slices.BinarySearch(s.cuts, position)
	return stage
}

// pressure returns the most values that are in registers at once, constants aside.
// From one stage to the next, a value waits in memory.
func (s *schedule) pressure(t *Target) cost.Pressure {
	vectorChanges, maskChanges := make([]int, s.size+1), make([]int, s.size+1)
	for id, from := range s.definedAt {
		if from == 0 {
			continue
		}
		changes := vectorChanges
		if t.inMask(s.kernel.Graph.Nodes[id]) {
			changes = maskChanges
		}
		for _, use := range s.usedAt[id] {
			if s.stageAt(from) == s.stageAt(use) {
				changes[from]++
				changes[use]--
			}
			from = use
		}
	}
	return cost.Pressure{Vectors: highestSum(vectorChanges), Masks: highestSum(maskChanges)}
}

// highestSum returns the greatest value that the running sum of changes takes.
func highestSum(changes []int) (highest int) {
	sum := 0
	for _, change := range changes {
		sum += change
		highest = max(highest, sum)
	}
	return highest
}

// each visits every step in order, those of bodies too.
func each(steps []step, visit func(step)) {
	for _, s := range steps {
		visit(s)
		each(s.body, visit)
	}
}

// constants returns those that the schedule uses, in order of what a register of their own would gain:
// a load for each use, and an instruction more where the constant cannot be an operand in memory.
func (s *schedule) constants() (constants []*ir.Node) {
	gain := make([]int, len(s.usedAt))
	each(s.steps, func(step step) {
		for i, u := range step.Uses {
			if !IsConstant(u) {
				continue
			}
			if gain[u.ID] == 0 {
				constants = append(constants, u)
			}
			gain[u.ID]++
			if !slices.Contains(step.Memory, i) {
				gain[u.ID]++
			}
		}
	})
	// The sorts of package slices would each add their own code to every program that runs a formula.
	sort.SliceStable(constants, func(i, j int) bool { return gain[constants[i].ID] > gain[constants[j].ID] })
	return constants
}

// String lists the steps. One that has absorbed an operand also says what it reads in its place.
func (s *schedule) String() string {
	var text strings.Builder
	s.print(&text, s.steps, "\t")
	return text.String()
}

func (s *schedule) print(text *strings.Builder, steps []step, indent string) {
	for _, step := range steps {
		text.WriteString(indent + s.kernel.Describe(step.Node))
		if slices.ContainsFunc(step.Args, func(a *ir.Node) bool { return !slices.Contains(step.Uses, a) }) {
			text.WriteString("; reads")
			for _, u := range step.Uses {
				text.WriteString(" " + u.String())
			}
		}
		text.WriteString("\n")
		if step.hasBody() {
			s.print(text, step.body, indent+"\t")
			text.WriteString(indent + ir.DescribeEnd(step.Node) + "\n")
		}
	}
}
