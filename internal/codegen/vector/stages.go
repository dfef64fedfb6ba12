package vector

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A core looks only so far ahead, and cannot overlap enough blocks to hide a long chain of dependent
// instructions. So the chain is cut into stages. One step of the loop does the first stage of a block,
// the second stage of the block before it, and so on: all independent work. Each block under
// way has a bank of spill slots, in which its values pass from one stage to the next.

const mostStages = 4

// deadlines returns the last cycle in which each step can start, and the length of the whole chain.
// The test for rare lanes is due as soon as it can be made.
func deadlines(steps []step) (due map[*ir.Node]int, length int) {
	ready := map[*ir.Node]int{}
	for _, s := range steps {
		for _, u := range s.inst.Uses {
			ready[s.Node] = max(ready[s.Node], ready[u])
		}
		ready[s.Node] += latency(s)
		length = max(length, ready[s.Node])
	}
	due = map[*ir.Node]int{}
	for _, s := range slices.Backward(steps) {
		end, used := due[s.Node]
		if s.Op == ir.OpExit {
			end = ready[s.Node]
		} else if !used {
			end = length
		}
		due[s.Node] = end - latency(s)
		for _, u := range s.inst.Uses {
			if known, used := due[u]; !used || due[s.Node] < known {
				due[u] = due[s.Node]
			}
		}
	}
	return due, length
}

// inStages cuts the steps of a block into as many stages as pay.
func inStages(steps []step) []step {
	const leastGain = 5 // percent
	due, length := deadlines(steps)
	staged := func(cuts []int) (all []step) {
		start := 0
		for i, end := range append(slices.Sorted(slices.Values(cuts)), length) {
			all = append(all, step{Node: &ir.Node{Attrs: ir.Attrs{Op: opStage, Imm: uint64(i)}}})
			all, start = append(all, between(steps, due, start, end)...), end
		}
		return all[1:]
	}
	// The stores stay together, in the last stage.
	places := slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(due))), func(cycle int) bool {
		return cycle == 0 || cycle > due[steps[len(steps)-1].Node]
	})
	withOneMore := func(cuts []int) (best []int, least int) {
		best, least = cuts, math.MaxInt
		for _, place := range places {
			tried := append(slices.Clip(cuts), place)
			if cost := forecast(staged(tried)); cost < least && !slices.Contains(cuts, place) {
				best, least = tried, cost
			}
		}
		return best, least
	}

	var cuts []int
	for cost := forecast(steps); len(cuts)+1 < mostStages; {
		more, less := withOneMore(cuts)
		for range cuts { // each older cut is placed again
			more, less = withOneMore(more[1:])
		}
		if less > cost-cost*leastGain/100 {
			break
		}
		cuts, cost = more, less
	}
	return staged(cuts)
}

// between returns the steps that are due from start until end. They load their inputs afresh.
func between(steps []step, due map[*ir.Node]int, start, end int) (stage []step) {
	loads, again := map[*ir.Node]step{}, map[*ir.Node]*ir.Node{}
	for _, s := range steps {
		if len(s.inst.Uses) == 0 && due[s.Node] < start {
			loads[s.Node] = s
		}
		if due[s.Node] < start || due[s.Node] >= end {
			continue
		}
		s.inst.Uses = slices.Clone(s.inst.Uses)
		for i, u := range s.inst.Uses {
			if load, earlier := loads[u]; earlier && again[u] == nil {
				load.Node = &ir.Node{Attrs: u.Attrs}
				again[u], stage = load.Node, append(stage, load)
			}
			s.inst.Uses[i] = cmp.Or(again[u], u)
		}
		stage = append(stage, s)
	}
	return stage
}
