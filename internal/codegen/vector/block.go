package vector

import "fmt"

// chooseBlock returns the block with the most vectors that a limit on code
// allows, and that nearly fits the registers: a few spills cost less than waiting.
func (c *compiler) chooseBlock() *program {
	const mostVectors = 4
	ordinary := c.kernel.Ordinary()
	for c.interleave = mostVectors; ; c.interleave-- {
		p := c.program(ordinary, c.interleave*c.lanes, false)
		if _, ok := c.machine.(PipeliningMachine); ok {
			p = programOf(inStages(p.steps))
		}
		c.stages = len(p.cuts) + 1
		vectors, masks := p.pressure(c.target)
		fits := 4*vectors <= 5*c.target.Vectors && masks <= 2*c.target.Masks && p.size <= c.target.BlockLimit
		if c.interleave == 1 || fits && (c.interleave%2 == 0 || !inPairs(ordinary)) {
			return p
		}
	}
}

func (c *compiler) blockLoop(p *program, elements int) {
	m, traffic := c.machine, c.trafficOf(p, elements)
	a := c.newAllocator(p, p.constants())
	if c.stages > 1 {
		c.frame.Align = c.banks() * c.target.Bytes
		m.Set(Streak, 0)
	}
	m.Label(block)
	c.enterStage(0)
	traffic.run(a)
	m.Label(next)
	if c.stages > 1 {
		m.Offset(Streak, Streak, c.target.Bytes)
	}
	c.advance(elements)
	m.JumpIf(Count, AtLeast, elements, block)

	// With no block left to start, those under way go through their remaining stages.
	for stage := 1; stage < c.stages; stage++ {
		m.JumpIf(Count, AtLeast, (1-stage)*elements, stageLabel(stage))
	}
	// The general loop goes on from the first block that is not finished.
	m.Label(leave)
	for stage := 1; stage < c.stages; stage++ {
		m.JumpIf(Streak, Below, stage*c.target.Bytes, singles)
		c.advance(-elements)
	}
	if c.stages > 1 {
		m.(PipeliningMachine).Lag(0)
	}
}

// enterStage turns to the block that is due for a stage, if the loop has come so far.
// Here Streak counts the steps of the loop, in bytes of a vector.
func (c *compiler) enterStage(stage int) {
	if stage > 0 {
		c.machine.Label(stageLabel(stage))
		c.machine.JumpIf(Streak, Below, stage*c.target.Bytes, next)
	}
	if c.stages > 1 {
		m := c.machine.(PipeliningMachine)
		m.SetBank(Address{Streak, -stage * c.target.Bytes}, (c.banks()-1)*c.target.Bytes)
		m.Lag(stage * c.interleave * c.lanes)
	}
}

func stageLabel(stage int) string { return fmt.Sprint("stage", stage) }

// banks returns the least power of two that gives each stage a bank.
func (c *compiler) banks() int { return []int{1: 1, 2: 2, 3: 4, mostStages: 4}[c.stages] }
