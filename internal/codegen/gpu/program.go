package gpu

import (
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A Program is an element-wise kernel. Its arguments are the address of each slice or the bits
// of each scalar, and then the number of elements. Its blocks have [Threads] threads.
type Program struct {
	*ir.Kernel
	// Unaligned lets the slices start anywhere. Otherwise each must start on a whole vector: see [VectorLength].
	Unaligned bool
}

// Entry returns the name of the kernel.
func (p Program) Entry() string { return p.Name }

// PerBlock returns how many elements a block takes.
func (p Program) PerBlock() int {
	l := p.layout()
	return l.chunk() * l.warps
}

// Grid returns the launch for n elements. Like PerBlock, it takes time in proportion to the kernel.
func (p Program) Grid(n int) Grid { return Grid{ceilDiv(n, p.PerBlock()), Threads} }

// Operations estimates the instructions of an ordinary element.
func (p Program) Operations() int { return operationsOf(p.lean().Ordinary()) }

func (p Program) layout() layout {
	d := demand{operations: p.Operations()}
	for _, param := range p.Slices() {
		d.widest, d.live = max(d.widest, param.Elem.Size()), d.live+param.Elem.Size()
		if !param.Output {
			d.loaded += param.Elem.Size()
		}
	}
	if p.Unaligned {
		return segmentLayout(d, 1)
	}
	return segmentLayout(d, vectorBytes)
}

// lean returns the kernel without any rare path that is shorter than the test for it.
func (p Program) lean() *ir.Kernel {
	if cost.WorthFlattening(p.Kernel) {
		return p.Flatten()
	}
	return p.Kernel
}

func (p Program) write(t *thread) {
	arguments := make([]value, len(p.Params))
	for i, param := range p.Params {
		if param.Scalar {
			arguments[i] = t.fromBits(param.Elem, t.argument(int64Type))
		} else {
			arguments[i] = t.argument(addressIn(global))
		}
	}
	l := p.layout()
	m := t.teams(l, anywhere, t.argument(int64Type), t.int64(l.chunk()*l.warps), t.int32(l.chunk()))[0]
	c, firstInput := m.chunkAt(m.first), len(p.Outputs())

	var inputs []strip
	for i, param := range p.Inputs() {
		if argument := arguments[firstInput+i]; param.Scalar {
			inputs = append(inputs, c.repeated(single(param.Elem, argument)))
		} else {
			inputs = append(inputs, c.loadStrip(param.Elem, t.advance(argument, param.Elem, m.start)))
		}
	}
	w := t.newWork(p.lean())
	m.shareTables(w.ordinary)
	for i, s := range c.compute(w, inputs) {
		c.storeStrip(s, t.advance(arguments[i], s[0].elem, m.start))
	}
}
