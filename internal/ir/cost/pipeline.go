package cost

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// MostStages is the most stages that software pipelining cuts a block into.
const MostStages = 4

// An Instruction is one of a block that has no branch.
type Instruction struct {
	Op ir.Op
	// Operands are the positions in the block of the instructions whose results it needs.
	Operands []int
	// Load says that it needs nothing but memory. A later stage repeats it, and does not keep its result.
	Load bool
	// ThroughMemory says that it reads its operand a lane at a time, from a spill slot.
	ThroughMemory bool
	// InVector says that its result takes a vector register.
	InVector bool
	// InMask says that it takes a mask register instead.
	InMask bool
	// DividerCycles is how long it keeps the divider from starting another: see [DividerCycles].
	DividerCycles int
}

// Stages returns the stage of each instruction, counted from 0, with as many stages as pay
// on a machine with so many vector registers, and if possible no fewer than given.
//
// Each instruction has a deadline: the last cycle in which it can start without lengthening the
// block's longest chain. A stage is the instructions whose deadlines lie between two cuts. Cuts are
// added one at a time, each at the best of a bounded number of cycles, so the search takes linear time.
func Stages(block []Instruction, registers, fewest int) []int {
	const leastGain = 5 // percent
	m := newModel(block, registers)
	var cuts []int
	for cost := m.cost(nil); len(cuts)+1 < MostStages; {
		more, less := m.withBestCut(cuts)
		for range cuts { // the new cut may have changed the best place for each older one
			more, less = m.withBestCut(more[1:])
		}
		if len(more) == len(cuts) || len(cuts)+1 >= fewest && less > cost-cost*leastGain/100 {
			break
		}
		cuts, cost = more, less
	}
	m.assignStages(cuts)
	return m.stage
}

// A model estimates the time of one block, for different cuts.
type model struct {
	block      []Instruction
	registers  int
	latency    []int
	deadline   []int
	candidates []int // the cycles at which a cut may lie

	// For the cuts that are being tried, by position:
	stage   []int
	ready   []int // the cycle in which the result is there
	madeIn  []int // the stage that last computed it
	carried []bool
	members [MostStages][]int // the positions in each stage
}

func newModel(block []Instruction, registers int) *model {
	const mostCandidates = 160
	n := len(block)
	m := &model{block: block, registers: registers, latency: make([]int, n), stage: make([]int, n), ready: make([]int, n), madeIn: make([]int, n), carried: make([]bool, n)}
	for i, in := range block {
		m.latency[i] = in.Op.Latency()
	}
	m.deadline = m.deadlines()

	// The stores stay together, in the last stage.
	cycles := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(m.deadline))), func(cycle int) bool {
		return cycle == 0 || cycle > m.deadline[n-1]
	})
	for i := 0; i < len(cycles); i += 1 + (len(cycles)-1)/mostCandidates {
		m.candidates = append(m.candidates, cycles[i])
	}
	return m
}

func (m *model) deadlines() []int {
	earliestEnd := make([]int, len(m.block))
	for i, in := range m.block {
		for _, o := range in.Operands {
			earliestEnd[i] = max(earliestEnd[i], earliestEnd[o])
		}
		earliestEnd[i] += m.latency[i]
	}
	// Until an instruction is reached, its entry is the cycle by which it must end.
	deadline := slices.Repeat([]int{slices.Max(earliestEnd)}, len(m.block))
	for i, in := range slices.Backward(m.block) {
		if in.Op == ir.OpExit {
			deadline[i] = earliestEnd[i] // so that little work is lost when it is taken
		}
		deadline[i] -= m.latency[i]
		for _, o := range in.Operands {
			deadline[o] = min(deadline[o], deadline[i])
		}
	}
	return deadline
}

// withBestCut returns the cuts with one more at their end, and the cost that they give.
func (m *model) withBestCut(cuts []int) (best []int, least int) {
	best, least = cuts, math.MaxInt
	tried := append(slices.Clone(cuts), 0)
	for _, cycle := range m.candidates {
		if slices.Contains(cuts, cycle) {
			continue
		}
		tried[len(cuts)] = cycle
		if cost := m.cost(tried); cost < least {
			best, least = slices.Clone(tried), cost
		}
	}
	return best, least
}

func (m *model) assignStages(cuts []int) {
	for stage := range m.members {
		m.members[stage] = m.members[stage][:0]
	}
	for i, deadline := range m.deadline {
		stage := 0
		for _, cut := range cuts {
			if deadline >= cut {
				stage++
			}
		}
		m.stage[i], m.members[stage] = stage, append(m.members[stage], i)
	}
}

// cost returns a measure of the block's time. Its unit is a cycle that one instruction spends
// waiting for its operands, during which it keeps others out of the core's queues.
func (m *model) cost(cuts []int) int {
	const perInstruction, perCut = 12, 75
	const issuedPerCycle, storeToLoad, instructionsPerRead = 4, 10, 4
	perCarriedValue := 1600 / m.registers // with few, spills and constants already keep the loads busy
	m.assignStages(cuts)
	clear(m.carried)
	cost, issued := perCut*len(cuts), 0
	for stage, members := range m.members[:len(cuts)+1] {
		for _, i := range members {
			in, now := &m.block[i], issued/issuedPerCycle
			start, waiting := now, 1
			for _, o := range in.Operands {
				if m.block[o].Load && m.madeIn[o] != stage {
					m.ready[o], m.madeIn[o] = now+m.latency[o], stage
				}
				switch here := m.madeIn[o] == stage; {
				case here && in.ThroughMemory:
					start, waiting = max(start, m.ready[o])+storeToLoad, instructionsPerRead
				case here:
					start = max(start, m.ready[o])
				case !in.ThroughMemory && !m.carried[o]:
					m.carried[o], cost = true, cost+perCarriedValue
				}
			}
			cost += waiting * (start - now)
			m.ready[i], m.madeIn[i] = start+m.latency[i], stage
			if !in.Load {
				issued++
			}
		}
	}
	return cost + perInstruction*issued
}
