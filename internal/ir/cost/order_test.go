package cost

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/ir"
)

// The block is longer than the window that Order looks at.
func TestOrderKeepsOperandsFirst(t *testing.T) {
	r, block := rand.New(rand.NewPCG(1, 2)), make([]Instruction, 500)
	for i := range block {
		block[i] = Instruction{Op: ir.OpFMA, InVector: true}
		if i > 0 && r.IntN(8) > 0 {
			block[i].Operands = slices.Compact([]int{r.IntN(i), max(0, i-1-r.IntN(4))})
		}
	}
	listed := map[int]bool{}
	for _, i := range Order(block, Pressure{Vectors: 16}) {
		if slices.ContainsFunc(block[i].Operands, func(o int) bool { return !listed[o] }) {
			t.Errorf("instruction %d comes before one of its operands", i)
		}
		listed[i] = true
	}
	if len(listed) != len(block) {
		t.Errorf("%d of %d instructions are listed", len(listed), len(block))
	}
}

func TestOrderFillsTheWaitForTheDivider(t *testing.T) {
	const divisions, others = 4, 100
	division := Instruction{Op: ir.OpDiv, DividerCycles: DividerCycles(ir.OpDiv, ir.W64, 64)}
	block := slices.Concat(slices.Repeat([]Instruction{division}, divisions), slices.Repeat([]Instruction{{Op: ir.OpFMA}}, others))
	order := Order(block, Pressure{Vectors: 32})
	for i := 1; i < divisions; i++ {
		if slices.Index(order, i)-slices.Index(order, i-1) < 2 {
			t.Errorf("nothing stands between divisions %d and %d: %v", i-1, i, order)
		}
	}
}
