package gpu

import "github.com/devmath-go/devmath/internal/ir"

// A Program is an element-wise kernel. Its arguments are the address of each slice or the bits
// of each scalar, and then the number of elements. A block takes one batch for each of its threads.
type Program struct{ *ir.Kernel }

// Entry returns the name of the kernel.
func (p Program) Entry() string { return p.Name }

// PerBlock returns how many elements a block takes.
func (p Program) PerBlock() int { return Threads * p.batch() }

// batch returns the least batch that keeps enough bytes in flight, unless its code would be too long. The limits were tuned on an H100.
func (p Program) batch() int {
	const lightNodes, mostNodes = 24, 800
	nodes, bytes := len(p.Ordinary().Live()), 0
	for _, in := range p.Inputs() {
		bytes += in.Elem.Size()
	}
	enoughBytes := 64
	if nodes < lightNodes {
		enoughBytes = 16
	}
	batch, most := 1, 16
	if bytes == 0 || p.Inputs()[0].Elem.Width() == ir.W64 {
		most = 4
	}
	for batch*bytes < enoughBytes && batch < most && 2*batch*nodes <= mostNodes {
		batch *= 2
	}
	return batch
}

func (p Program) write(thread *thread) {
	operands := make([]operand, len(p.Params))
	for i, param := range p.Params {
		if param.Scalar {
			operands[i].value = thread.fromBits(param.Elem, thread.argument(int64Type))
		} else {
			operands[i].value = thread.argument(addressIn(global))
		}
	}
	batch := p.batch()
	t := thread.teams(Threads, thread.argument(int64Type), thread.int64(Threads*batch))
	w := t.newWork(p.Kernel, operands, batch)
	t.computeBatch(w, t.inTeam, t.size, t.storing(w))
}
