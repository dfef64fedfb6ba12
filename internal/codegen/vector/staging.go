package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A machine that cannot mask its loads and stores takes the last, partial vector in the frame.
// The frame starts with the outputs' true addresses, then has room for one step of each slice.

func (c *compiler) stagingOffset(param int) int {
	wholeVectors := func(bytes int) int { return (bytes + c.target.Bytes - 1) &^ (c.target.Bytes - 1) }
	offset := wholeVectors(8 * len(c.kernel.Outputs()))
	for _, p := range c.kernel.Params[:param] {
		offset += wholeVectors(c.lanes * p.Elem.Size())
	}
	return offset
}

func (c *compiler) stagingSize() int { return c.stagingOffset(len(c.kernel.Params)) }

func (c *compiler) stageInputs() {
	m, scratch := c.machine, Place{}
	// Loading a vector that was stored in pieces stalls, so a masked load is better.
	loader, masked := m.(WordLoader)
	masked = masked && !slices.ContainsFunc(c.kernel.Inputs(), func(p ir.Param) bool { return p.Elem.Size() < 4 })
	for i, p := range c.kernel.Slices() {
		if p.Output {
			m.Store(Address{Frame, 8 * i}, Pointer+Scalar(i))
			continue
		}
		padding := new(ir.Graph).Const(p.Elem.Lane(), ir.Padding(p.Elem.Lane()))
		for offset := 0; offset < c.stagingOffset(i+1)-c.stagingOffset(i); offset += c.target.Bytes {
			if m.Move(scratch, Place{Where: InPool, Constant: padding}); masked {
				loader.LoadWords(p.Elem.Size(), Address{Pointer + Scalar(i), offset})
			}
			m.Move(Place{Where: InFrame, Index: c.stagingOffset(i) + offset}, scratch)
		}
	}
	if !masked {
		m.Offset(Index, Count, 0)
		c.copyStaged(false)
	}
	for i := range c.kernel.Slices() {
		m.Offset(Pointer+Scalar(i), Frame, c.stagingOffset(i))
	}
}

func (c *compiler) unstageOutputs() {
	for i := range c.kernel.Outputs() {
		c.machine.Load(Pointer+Scalar(i), Address{Frame, 8 * i})
	}
	c.machine.Offset(Index, Count, c.lanes)
	c.copyStaged(true)
}

// copyStaged copies Index elements of each input to the frame, or of each output from it.
func (c *compiler) copyStaged(outputs bool) {
	again := c.newLabel("copy")
	c.machine.Label(again)
	c.machine.Offset(Index, Index, -1)
	for i, p := range c.kernel.Slices() {
		slice, staged := Address{Base: Pointer + Scalar(i)}, Address{Frame, c.stagingOffset(i)}
		switch {
		case p.Output && outputs:
			c.machine.CopyElement(p.Elem.Size(), slice, staged)
		case !p.Output && !outputs:
			c.machine.CopyElement(p.Elem.Size(), staged, slice)
		}
	}
	c.machine.JumpIf(Index, AtLeast, 1, again)
}
