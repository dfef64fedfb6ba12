package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// reorder is the pass that sorts the steps within each stage of a block, which has no branch. The stores stay at the end.
func reorder(s *schedule, t *Target) *schedule {
	var steps []step
	for rest := s.steps; ; {
		end := slices.IndexFunc(rest, func(s step) bool { return s.Op == opStage || s.Op == ir.OpStore })
		for _, i := range cost.Order(instructionsOf(rest[:end], t), cost.Pressure{Vectors: t.Vectors, Masks: t.Masks}) {
			steps = append(steps, rest[i])
		}
		if rest[end].Op == ir.OpStore {
			return newSchedule(s.kernel, append(steps, rest[end:]...), "reorder")
		}
		steps, rest = append(steps, rest[end]), rest[end+1:]
	}
}

// instructionsOf describes some steps to the cost model. It leaves out the operands that are computed elsewhere.
func instructionsOf(steps []step, t *Target) []cost.Instruction {
	block, position := make([]cost.Instruction, len(steps)), make(map[*ir.Node]int, len(steps))
	for i, s := range steps {
		position[s.Node] = i
		block[i] = cost.Instruction{
			Op: s.Op, Load: len(s.Uses) == 0, ThroughMemory: s.Spilled, DividerCycles: cost.DividerCycles(s.Op, s.Width, t.Bytes),
			InVector: s.Kind != ir.KindNone && !t.inMask(s.Node), InMask: t.inMask(s.Node),
		}
		for _, u := range s.Uses {
			if at, here := position[u]; here && !slices.Contains(block[i].Operands, at) {
				block[i].Operands = append(block[i].Operands, at)
			}
		}
	}
	return block
}
