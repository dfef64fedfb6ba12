package vector

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
)

// The labels of a kernel's loops.
const (
	blocks  = "blocks"
	block   = "block"
	singles = "singles"
	single  = "single"
	general = "general"
	tail    = "tail"
	finish  = "finish"
	done    = "done"
)

type compiler struct {
	kernel     *ir.Kernel
	target     *Target
	machine    Machine
	lanes      int // elements in one vector of the narrowest lanes
	interleave int // vectors in a block
	spillArea  int // where spill slots start in the frame
	frameSize  int
	labels     int
}

// Compile writes the body of a kernel, and returns the size of the frame that it needs.
//
// The block loop takes several vectors a step, interleaved, with no rare path. A block that needs
// one falls to the general loop, which takes single vectors until they are ordinary again.
// It also takes what is left at the end.
func Compile(k *ir.Kernel, t *Target, m Machine) (frameSize int) {
	// What stands for a directed operation may have a rare path, which the loops must know of.
	k = k.Rewrite(func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpDirected {
			return t.Lower(n)
		}
		return nil
	})
	c := &compiler{kernel: k, target: t, machine: m}
	for _, n := range k.Live() {
		if n.Kind != ir.KindNone {
			c.lanes = max(c.lanes, t.Bytes/n.Width.Bytes())
		}
	}
	if k.Rows > 0 {
		c.blockLoop(c.program(k, ir.FoldColumns, false), ir.FoldColumns)
		m.Return()
		return c.frameSize
	}

	masking, canMask := m.(MaskingMachine)
	if canMask {
		masking.LimitLanes(false)
	} else {
		c.spillArea = c.stagingSize()
		c.frameSize = c.spillArea
	}
	body := c.chooseBlock()
	m.Label(blocks)
	m.JumpIf(Count, Below, c.interleave*c.lanes, singles)
	c.blockLoop(body, c.interleave*c.lanes)

	m.Label(singles)
	m.JumpIf(Count, Below, 1, done)
	m.Set(Streak, c.interleave)
	one := c.newAllocator(c.program(k, c.lanes, canMask))
	m.Label(single)
	m.JumpIf(Count, Below, c.lanes, tail)
	m.Label(general)
	one.run(one.steps)
	c.advance(c.lanes)
	m.JumpIf(Count, Below, 1, finish)
	m.Offset(Streak, Streak, -1)
	m.JumpIf(Streak, AtLeast, 0, single)
	m.Jump(blocks)

	m.Label(tail)
	if canMask {
		masking.LimitLanes(true)
	} else {
		c.stageInputs()
	}
	m.Jump(general)
	m.Label(finish)
	if !canMask {
		m.JumpIf(Count, AtLeast, 0, done)
		c.unstageOutputs()
	}
	m.Label(done)
	m.Return()
	return c.frameSize
}

func (c *compiler) program(k *ir.Kernel, elements int, partial bool) *program {
	return newProgram(spread(k, c.target, elements), c.machine, partial)
}

// chooseBlock returns the block with the most vectors that a limit on code
// allows, and that nearly fits the registers: a few spills cost less than waiting.
func (c *compiler) chooseBlock() *program {
	// Many look-ups by rows are faster if all their offsets stay in general-purpose registers.
	const mostVectors, manyRows, mostOffsets = 4, 6, 8
	ordinary := c.kernel.Ordinary()
	c.interleave = mostVectors
	if c.target.Rows && len(rowMates(ordinary)) >= manyRows {
		c.interleave = max(1, mostOffsets/c.lanes)
	}
	for ; ; c.interleave-- {
		p := c.program(ordinary, c.interleave*c.lanes, false)
		vectors, masks := p.pressure(c.target)
		if c.interleave == 1 || (c.interleave%2 == 0 || !inPairs(ordinary)) && 4*vectors <= 5*c.target.Vectors && masks <= 2*c.target.Masks && p.size <= c.target.BlockLimit {
			return p
		}
	}
}

func (c *compiler) blockLoop(p *program, elements int) {
	a := c.newAllocator(p)
	c.machine.Label(block)
	c.prefetch(p, elements)
	a.run(p.steps)
	c.advance(elements)
	c.machine.JumpIf(Count, AtLeast, elements, block)
}

// prefetch asks for each slice well ahead, which Intel's cores need to stream from memory. A
// kernel that has little else to do is left alone: in the cache, it has no load to spare.
func (c *compiler) prefetch(p *program, elements int) {
	const ahead, line, leastWorkPerLine = 2048, 64, 6
	var lines []Address
	for i, param := range c.kernel.Params {
		for offset := 0; offset < elements*param.Elem.Size(); offset += line {
			lines = append(lines, Address{Pointer + Scalar(i), ahead + offset})
		}
	}
	if m, ok := c.machine.(interface{ Prefetch(Address) }); ok && c.kernel.Rows == 0 && p.size*c.target.Bytes/line >= leastWorkPerLine*len(lines) {
		for _, a := range lines {
			m.Prefetch(a)
		}
	}
}

func (c *compiler) advance(elements int) {
	for i, p := range c.kernel.Slices() {
		bytes := elements * p.Elem.Size()
		if c.kernel.Rows > 0 && !p.Output {
			bytes *= c.kernel.Rows
		}
		c.machine.Offset(Pointer+Scalar(i), Pointer+Scalar(i), bytes)
	}
	c.machine.Offset(Count, Count, -elements)
}

func (c *compiler) newLabel(prefix string) string {
	c.labels++
	return fmt.Sprint(prefix, c.labels)
}
