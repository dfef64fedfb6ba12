package gpu

import (
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A Program is an element-wise kernel. Its arguments are the address of each slice or the bits
// of each scalar, and then the number of elements. A block takes one batch for each of its threads.
type Program struct{ *ir.Kernel }

// Entry returns the name of the kernel.
func (p Program) Entry() string { return p.Name }

// PerBlock returns how many elements a block takes.
func (p Program) PerBlock() int { return Threads * cost.Batch(p.Kernel) }

func (p Program) write(thread *thread) {
	operands := make([]operand, len(p.Params))
	for i, param := range p.Params {
		if param.Scalar {
			operands[i].value = thread.fromBits(param.Elem, thread.argument(int64Type))
		} else {
			operands[i].value = thread.argument(addressIn(global))
		}
	}
	batch := cost.Batch(p.Kernel)
	t := thread.teams(Threads, thread.argument(int64Type), thread.int64(Threads*batch))
	w := t.newWork(p.Kernel, operands, batch)
	t.computeBatch(w, t.inTeam, t.size, t.storing(w))
}
