package vector

import "github.com/devmath-go/devmath/internal/ir"

// latency returns the rough number of cycles that a step takes on current cores.
func latency(s step) int {
	switch s.Op {
	case ir.OpLoad: // it needs no operand, and so runs early
		return 1
	case ir.OpDiv, ir.OpSqrt, OpRows:
		return 14
	case ir.OpLookup, ir.OpResize, OpWiden, OpNarrow:
		return 5
	case ir.OpMul, ir.OpFMA, ir.OpDirected, ir.OpToInt, ir.OpToFloat, ir.OpToFloat16, ir.OpFromFloat16:
		return 4
	}
	return 2
}

// forecast returns a measure of the time that a block takes. Its unit is a cycle that one
// instruction spends waiting for its operands, which keeps others out of the core's queues.
// The weights are fitted to the times of all kernels on Zen 5.
func forecast(steps []step) (cost int) {
	const perInstruction, perCarriedValue, perStage = 17, 60, 75
	const issuedPerCycle, storeToLoad, instructionsPerRow = 3, 10, 4
	const earlier = -1
	ready, carried, issued := map[*ir.Node]int{}, map[*ir.Node]bool{}, 0
	for _, s := range steps {
		if s.Op == opStage {
			for n := range ready {
				ready[n] = earlier
			}
			cost += perStage
			continue
		}
		now := issued / issuedPerCycle
		start, waiters := now, 1
		for _, u := range s.inst.Uses {
			switch {
			case !s.inst.Spilled && ready[u] == earlier:
				carried[u] = true
			case !s.inst.Spilled:
				start = max(start, ready[u])
			case ready[u] != earlier:
				start, waiters = max(start, ready[u])+storeToLoad, instructionsPerRow
			}
		}
		cost += waiters * (start - now)
		ready[s.Node] = start + latency(s)
		issued += min(1, len(s.inst.Uses))
	}
	return cost + perInstruction*issued + perCarriedValue*len(carried)
}
