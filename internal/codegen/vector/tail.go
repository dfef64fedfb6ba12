package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A machine that cannot mask its loads and stores takes the last, partial vector in the tail
// buffer: the inputs are copied there and padded, the general loop runs once more with its
// pointers turned to the buffer, and the outputs are copied back.

// layOutTailBuffer puts the buffer at the start of the frame: first the outputs' true addresses, and then
// room for one step of each slice. It notes where that room starts for each parameter, and where the last ends.
func (c *compiler) layOutTailBuffer() {
	wholeVectors := func(bytes int) int { return (bytes + c.target.Bytes - 1) &^ (c.target.Bytes - 1) }
	offset := wholeVectors(8 * len(c.kernel.Outputs()))
	for _, p := range c.kernel.Params {
		c.tailBuffer = append(c.tailBuffer, offset)
		offset += wholeVectors(c.lanes * p.Elem.Size())
	}
	c.tailBuffer = append(c.tailBuffer, offset)
	c.spillArea, c.frame.Size = offset, offset
}

func (c *compiler) enterTailBuffer() {
	m, scratch := c.machine, Place{}
	// Loading a vector that was stored in pieces stalls, so a masked load is better than copying elements.
	loader, masked := m.(WordLoader)
	masked = masked && !slices.ContainsFunc(c.kernel.Inputs(), func(p ir.Param) bool { return p.Elem.Size() < 4 })
	for i, p := range c.kernel.Slices() {
		if p.Output {
			m.Store(Address{FramePointer, 8 * i}, Pointer(i))
			continue
		}
		padding := c.kernel.Graph.Const(p.Elem.Lane(), ir.Padding(p.Elem.Lane()))
		if p.Elem.Half() { // two to a word
			padding = c.kernel.Graph.Const(p.Elem.Lane(), p.Elem.Padding()*0x10001)
		}
		for at := c.tailBuffer[i]; at < c.tailBuffer[i+1]; at += c.target.Bytes {
			m.Move(scratch, Place{Where: InPool, Constant: padding})
			if masked {
				loader.LoadWords(p.Elem.Size(), Address{Pointer(i), at - c.tailBuffer[i]})
			}
			m.Move(Place{Where: InFrame, Index: at}, scratch)
		}
	}
	if !masked {
		m.Offset(Index, Count, 0)
		c.copyTail(false)
	}
	for i := range c.kernel.Slices() {
		m.Offset(Pointer(i), FramePointer, c.tailBuffer[i])
	}
}

func (c *compiler) leaveTailBuffer() {
	for i := range c.kernel.Outputs() {
		c.machine.Load(Pointer(i), Address{FramePointer, 8 * i})
	}
	c.machine.Offset(Index, Count, c.lanes)
	c.copyTail(true)
}

// copyTail copies Index elements of each output from the buffer, or else of each input to it.
func (c *compiler) copyTail(outputs bool) {
	again := c.newLabel("copy")
	c.machine.Label(again)
	c.machine.Offset(Index, Index, -1)
	for i, p := range c.kernel.Slices() {
		slice, buffer := Address{Base: Pointer(i)}, Address{FramePointer, c.tailBuffer[i]}
		switch {
		case p.Output && outputs:
			c.machine.CopyElement(p.Elem.Size(), slice, buffer)
		case !p.Output && !outputs:
			c.machine.CopyElement(p.Elem.Size(), buffer, slice)
		}
	}
	c.machine.JumpIf(Index, AtLeast, 1, again)
}
