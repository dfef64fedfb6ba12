package cost

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/ir"
)

// chain returns a block that loads, does so many dependent FMAs, and stores.
func chain(length int) []Instruction {
	block := []Instruction{{Op: ir.OpLoad, Load: true}}
	for i := range length {
		block = append(block, Instruction{Op: ir.OpFMA, Operands: []int{i}})
	}
	return append(block, Instruction{Op: ir.OpStore, Operands: []int{length}})
}

func TestOnlyLongChainsGetStages(t *testing.T) {
	for length, want := range map[int]int{2: 1, 60: MostStages, 5000: MostStages} {
		stages := Stages(chain(length), 32, 1)
		if !slices.IsSorted(stages) || stages[0] != 0 || slices.Max(stages)+1 != want {
			t.Errorf("a chain of %d has %d stages, not %d in order", length, slices.Max(stages)+1, want)
		}
	}
}
