package cost

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// DividerCycles returns for how long an operation on a vector of so many bytes occupies the divider.
// These are the times of Intel's cores, which are the slower; AMD's lose nothing by an order that suits them.
func DividerCycles(op ir.Op, w ir.Width, bytes int) int {
	switch nearest, _ := op.Nearest(); nearest {
	case ir.OpDiv:
		return ir.ByWidth(w, 10, 16) * bytes / 64
	case ir.OpSqrt:
		return ir.ByWidth(w, 12, 24) * bytes / 64
	}
	return 0
}

// Order returns the positions of a block's instructions, in the order in which a machine with so many
// registers should get them. Interleaved vectors all want the same port at once, and all wait at once.
// A core can mend that only within its queues, so this is a list scheduler. Of the next few instructions whose
// operands have been listed, it favours those on the longest chain, those that would not wait, and those that
// were early. When registers run short, it favours those that free some.
//
// Divisions and square roots take turns at the divider, and so count as one chain. That staggers the
// vectors. If they divided side by side, the instructions that wait for the last would fill the queues.
func Order(block []Instruction, registers Pressure) []int {
	// The weights, for each slot of a cycle, each position, and each register that is wanted beyond the spare ones.
	const perSlotOfChain, perSlotOfWaiting, perPosition, perRegister = 3, 10, 5, 100
	const slotsPerCycle, spare, spareMasks, window = 3, 6, 2, 200
	latency := func(in Instruction) int {
		if in.ThroughMemory {
			return 6 * slotsPerCycle // most of its time is spent outside the vector queues
		}
		return in.Op.Latency() * slotsPerCycle
	}

	chain, users := make([]int, len(block)), make([]int, len(block))
	chainOfNextDivision := 0
	for i, in := range slices.Backward(block) {
		chain[i] += latency(in)
		if in.DividerCycles > 0 {
			chain[i] = max(chain[i], chainOfNextDivision+in.DividerCycles*slotsPerCycle)
			chainOfNextDivision = chain[i]
		}
		for _, o := range in.Operands {
			chain[o], users[o] = max(chain[o], chain[i]), users[o]+1
		}
	}
	// growth returns how many more registers are in use after an instruction than before.
	growth := func(in Instruction) (more Pressure) {
		for _, o := range in.Operands {
			if users[o] == 1 {
				more = more.plus(block[o], -1)
			}
		}
		return more.plus(in, 1)
	}

	const unlisted = math.MaxInt32
	ready, waiting := slices.Repeat([]int{unlisted}, len(block)), make([]int, len(block))
	for i := range waiting {
		waiting[i] = i
	}
	order, live, dividerFree := make([]int, 0, len(block)), Pressure{}, 0
	for now := range block {
		best, least, bestStart := 0, math.MaxInt, 0
		shortage := Pressure{max(0, live.Vectors+spare-registers.Vectors), max(0, live.Masks+spareMasks-registers.Masks)}
		for w, i := range waiting[:min(window, len(waiting))] {
			start := now
			for _, o := range block[i].Operands {
				start = max(start, ready[o])
			}
			if start == unlisted {
				continue
			}
			if block[i].DividerCycles > 0 {
				start = max(start, dividerFree)
			}
			more := growth(block[i])
			score := perSlotOfWaiting*(start-now) - perSlotOfChain*chain[i] + perPosition*i +
				perRegister*(shortage.Vectors*more.Vectors+shortage.Masks*more.Masks)
			if score < least {
				best, least, bestStart = w, score, start
			}
		}
		i := waiting[best]
		copy(waiting[1:best+1], waiting[:best])
		order, waiting = append(order, i), waiting[1:]
		if block[i].DividerCycles > 0 {
			dividerFree = bestStart + block[i].DividerCycles*slotsPerCycle
		}
		more := growth(block[i])
		ready[i], live = bestStart+latency(block[i]), Pressure{live.Vectors + more.Vectors, live.Masks + more.Masks}
		for _, o := range block[i].Operands {
			users[o]--
		}
	}
	return order
}

// plus adds so many of the register that holds an instruction's result.
func (p Pressure) plus(in Instruction, count int) Pressure {
	if in.InVector {
		p.Vectors += count
	} else if in.InMask {
		p.Masks += count
	}
	return p
}
