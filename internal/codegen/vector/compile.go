package vector

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
)

// The labels of a kernel's loops.
const (
	blocks  = "blocks"
	block   = "block"
	next    = "next"
	leave   = "leave"
	singles = "singles"
	single  = "single"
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
	stages     int // of a block
	spillArea  int // where spill slots start in the frame
	frame      Layout
	labels     int
}

// A Layout describes the frame that a kernel needs.
type Layout struct{ Size, Align int }

// Compile writes the body of a kernel.
//
// The block loop takes several vectors a step, interleaved, with no rare path. A block that needs
// one falls to the general loop, which takes single vectors until they are ordinary again.
// It also takes what is left at the end.
func Compile(k *ir.Kernel, t *Target, m Machine) Layout {
	// What stands for a directed operation may have a rare path, which the loops must know of.
	k = k.Rewrite(func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpDirected {
			return t.Lower(n)
		}
		return nil
	})
	c := &compiler{kernel: k, target: t, machine: m, stages: 1, frame: Layout{Align: t.Bytes}}
	for _, n := range k.Live() {
		if n.Kind != ir.KindNone {
			c.lanes = max(c.lanes, t.Bytes/n.Width.Bytes())
		}
	}
	if k.Rows > 0 {
		c.blockLoop(c.program(k, ir.FoldColumns, false), ir.FoldColumns)
		m.Return()
		return c.frame
	}

	if _, canMask := m.(MaskingMachine); !canMask {
		c.spillArea = c.stagingSize()
		c.frame.Size = c.spillArea
	}
	body := c.chooseBlock()
	m.Label(blocks)
	m.JumpIf(Count, Below, c.interleave*c.lanes, singles)
	c.blockLoop(body, c.interleave*c.lanes)
	c.generalLoop()
	return c.frame
}

func (c *compiler) program(k *ir.Kernel, elements int, partial bool) *program {
	return newProgram(spread(k, c.target, elements), c.machine, partial)
}

// generalLoop is all that a short slice runs, so it sets up nothing that it can do without.
func (c *compiler) generalLoop() {
	m := c.machine
	masking, canMask := m.(MaskingMachine)
	m.Label(singles)
	m.JumpIf(Count, Below, 1, done)
	m.Set(Streak, c.streak())
	if canMask {
		masking.LimitLanes(false)
	}
	m.JumpIf(Count, AtLeast, c.lanes, single)
	m.Label(tail)
	if canMask {
		masking.LimitLanes(true)
	} else {
		c.stageInputs()
	}

	m.Label(single)
	one := c.newAllocator(c.program(c.kernel, c.lanes, canMask), nil)
	one.run(one.steps)
	c.advance(c.lanes)
	m.JumpIf(Count, Below, 1, finish)
	m.JumpIf(Count, Below, c.lanes, tail)
	m.Offset(Streak, Streak, -1)
	m.JumpIf(Streak, AtLeast, 0, single)
	m.Jump(blocks)

	m.Label(finish)
	if !canMask {
		m.JumpIf(Count, AtLeast, 0, done)
		c.unstageOutputs()
	}
	m.Label(done)
	m.Return()
}

// streak returns how many vectors take the general loop past all the blocks that were under way.
func (c *compiler) streak() int { return c.stages * c.interleave }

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
