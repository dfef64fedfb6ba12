package vector

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
)

// The labels of a kernel's loops.
const (
	blocksLabel  = "blocks"  // before the block loop
	blockLabel   = "block"   // its first instruction
	streamLabel  = "stream"  // its stores, in their streaming form
	nextLabel    = "next"    // the end of one of its steps
	leaveLabel   = "leave"   // after it
	leftLabel    = "left"    // after its pipeline has been given up
	singlesLabel = "singles" // before the general loop
	singleLabel  = "single"  // its first instruction
	tailLabel    = "tail"    // before the last, partial vector
	finishLabel  = "finish"  // after the general loop
	doneLabel    = "done"
)

// A compiler is the state of one kernel's translation for one target.
type compiler struct {
	kernel     *ir.Kernel
	target     *Target
	machine    Machine
	convention Convention
	lanes      int   // elements in one vector of the narrowest lanes
	interleave int   // vectors in a block
	stages     int   // of a block
	tailBuffer []int // see layOutTailBuffer
	spillArea  int   // where spill slots start in the frame
	frame      Frame
	labels     int // how many have been numbered

	form         int          // which block loop is being listed: 0 for that of the kernel itself
	tolerant     []*ir.Kernel // the forms whose loops come after it
	fewestStages int          // of its block
}

func newCompiler(k *ir.Kernel, t *Target, m Machine) *compiler {
	return &compiler{kernel: k, target: t, machine: m, stages: 1, frame: Frame{Align: t.Bytes}}
}

// startCompiler is [newCompiler] for a kernel as it has been traced.
func startCompiler(k *ir.Kernel, t *Target, m Machine, convention Convention) *compiler {
	c := newCompiler(expandEarly(k.Renamed(k.Name+t.Name), t), t, m)
	c.convention = convention
	if t.Tolerates {
		c.tolerant = k.Tolerant
	}
	c.lanes = t.narrowestLanes(c.kernel)
	return c
}

// Compile has m list the instructions of a kernel, all but its prologue, and returns the frame that they need.
func Compile(k *ir.Kernel, t *Target, m Machine, convention Convention) Frame {
	c := startCompiler(k, t, m, convention)
	switch {
	case k.Columns > 0:
		c.rowLoops()
	case k.Scans():
		c.scanLoop()
	case k.Has(opUniform):
		c.wholeReduction()
	case IsPartial(k):
		c.partialGroup()
	case k.Lines > 0:
		c.wholeGroups()
	default:
		c.elementLoops(c.restLoop)
	}
	return c.frame
}

// CompileNative is [Compile] for the convention [Native], and a kernel that is element-wise or on rows.
// So a program that runs formulas links nothing that only shipped kernels need.
func CompileNative(k *ir.Kernel, t *Target, m Machine) Frame {
	c := startCompiler(k, t, m, Native)
	if k.Columns > 0 {
		c.rowLoops()
	} else {
		c.elementLoops(nil)
	}
	return c.frame
}

// elementLoops lists the loops of an element-wise kernel. If it has a rest loop, rest lists that, or a jump to it.
func (c *compiler) elementLoops(rest func()) {
	m := c.machine
	hasRest, hasGeneral := c.hasRestLoop(), c.hasGeneralLoop()
	if _, canMask := m.(MaskingMachine); hasGeneral && !canMask {
		c.layOutTailBuffer()
	}
	block := c.chooseBlock(c.kernel)
	m.Label(blocksLabel)
	short, elements := singlesLabel, c.interleave*c.lanes
	if hasRest {
		short = restLabel
	}
	m.JumpIf(Count, Below, elements, short)
	c.blockLoop(block, elements)
	if hasRest && hasGeneral {
		m.JumpIf(Count, AtLeast, elements, singlesLabel) // a block has failed its test
	}
	if hasRest {
		rest()
	}
	if hasGeneral {
		c.generalLoop()
	}
	m.Label(doneLabel)
	m.Return()
}

// CompileOnce lists the instructions of a kernel that is already lowered, and has
// no rare path, to run once and in no loop. It returns the frame that they need.
func CompileOnce(k *ir.Kernel, t *Target, m Machine) Frame {
	c := newCompiler(k, t, m)
	a := c.newAllocator(selectInstructions(k, m, false), nil)
	a.run(a.steps)
	return c.frame
}

// blockLoop lists the loop whose steps take so many elements. There must be enough for one step.
func (c *compiler) blockLoop(body *schedule, elements int) {
	if c.canRearrange(body) {
		body = reorder(body, c.target)
	}
	m, a := c.machine, c.newAllocator(body, body.constants())
	if c.stages > 1 {
		c.startPipeline()
	}
	a.exit = c.ofForm(leaveLabel)
	m.Label(c.ofForm(blockLabel))
	c.enterStage(0)
	c.trafficOf(body, elements).run(a)
	m.Label(c.ofForm(nextLabel))
	if c.stages > 1 {
		m.Offset(Streak, Streak, c.target.Bytes)
	}
	c.advance(elements)
	m.JumpIf(Count, AtLeast, elements, c.ofForm(blockLabel))
	c.drainPipeline(elements)
	if len(c.tolerant) == 0 {
		m.Label(a.exit)
	} else {
		m.OutOfLine(func() { c.nextForm(elements) })
	}
	c.abandonPipeline(elements, c.ofForm(leftLabel))
}

// generalLoop lists the loop over single vectors. A short slice runs nothing else, so it sets up as little as it can.
func (c *compiler) generalLoop() {
	m := c.machine
	masking, canMask := m.(MaskingMachine)
	m.Label(singlesLabel)
	m.JumpIf(Count, Below, 1, doneLabel)
	m.Set(Streak, c.streak())
	if canMask {
		masking.LimitLanes(false)
	}
	m.JumpIf(Count, AtLeast, c.lanes, singleLabel)
	m.Label(tailLabel)
	if canMask {
		masking.LimitLanes(true)
	} else {
		c.enterTailBuffer()
	}

	m.Label(singleLabel)
	a := c.newAllocator(c.body(scaleByBits(c.kernel), "general", c.lanes, canMask), nil)
	a.run(a.steps)
	if c.convention == Native {
		m.AddToArgument(len(c.kernel.Params)+1, 1)
	}
	c.advance(c.lanes)
	m.JumpIf(Count, Below, 1, finishLabel)
	m.JumpIf(Count, Below, c.lanes, tailLabel)
	m.Offset(Streak, Streak, -1)
	m.JumpIf(Streak, AtLeast, 0, singleLabel)
	m.Jump(blocksLabel)

	m.Label(finishLabel)
	if !canMask {
		// Only a partial vector leaves the count below zero.
		m.JumpIf(Count, AtLeast, 0, doneLabel)
		c.leaveTailBuffer()
	}
}

// streak returns how many vectors the general loop takes before blocks are tried again: as many as the block loop has under way.
// Each tolerant form makes another attempt that may fail, so it adds as many.
func (c *compiler) streak() int { return c.stages * c.interleave * (1 + len(c.tolerant)) }

// advance moves every pointer on by so many elements, and takes those from the count.
func (c *compiler) advance(elements int) {
	for i, p := range c.kernel.Slices() {
		bytes := elements * p.Elem.Size()
		if c.kernel.Lines > 0 && !p.Output {
			bytes *= c.kernel.Lines
		}
		c.machine.Offset(Pointer(i), Pointer(i), bytes)
	}
	c.machine.Offset(Count, Count, -elements)
}

func (c *compiler) newLabel(prefix string) string {
	c.labels++
	return fmt.Sprint(prefix, c.labels)
}
