package vector

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// Software pipelining. A core looks only so far ahead, and cannot overlap enough blocks to hide a
// long chain of dependent instructions. So the chain is cut into stages. One step of the loop does
// the first stage of a block, the second stage of the block before it, and so on: all independent
// work. Each block under way has a bank of spill slots, in which its values pass from stage to stage.
//
// While the loop runs, Streak counts its steps, in units of a vector's bytes. That is the
// distance between two banks, so the low bits of Streak are the newest block's bank.

// pipeline is the pass that sorts the steps of a block, which has no branch, into stages.
func pipeline(s *schedule, t *Target, fewest int) *schedule {
	g := s.kernel.Graph
	block, position := instructionsOf(s.steps, t), make([]int, len(g.Nodes))
	for i, step := range s.steps {
		position[step.ID] = i
	}
	stageOf := cost.Stages(block, t.Vectors, fewest)

	var steps []step
	for stage := range slices.Max(stageOf) + 1 {
		if stage > 0 {
			steps = append(steps, step{Node: g.Add(ir.Attrs{Op: opStage, Index: stage})})
		}
		// Loading an input again costs less than carrying it from an earlier stage.
		reloaded := map[*ir.Node]*ir.Node{}
		for i, step := range s.steps {
			if stageOf[i] != stage {
				continue
			}
			step.Uses = slices.Clone(step.Uses)
			for j, u := range step.Uses {
				if IsConstant(u) || !block[position[u.ID]].Load || stageOf[position[u.ID]] == stage {
					continue
				}
				if reloaded[u] == nil {
					load := s.steps[position[u.ID]]
					load.Node = g.Repeat(u)
					reloaded[u], steps = load.Node, append(steps, load)
				}
				step.Uses[j] = reloaded[u]
			}
			steps = append(steps, step)
		}
	}
	return newSchedule(s.kernel, steps, "pipeline")
}

// banks returns the least power of two that gives each stage a bank.
func (c *compiler) banks() int { return 1 << bits.Len(uint(c.stages-1)) }

func (c *compiler) stageLabel(stage int) string { return c.ofForm(fmt.Sprint("stage", stage)) }

func (c *compiler) startPipeline() {
	c.frame.Align = max(c.frame.Align, c.banks()*c.target.Bytes)
	c.machine.Set(Streak, 0)
}

// enterStage turns to the block that is due for a stage. In the loop's first steps there is none yet.
func (c *compiler) enterStage(stage int) {
	if c.stages == 1 {
		return
	}
	m := c.machine.(PipeliningMachine)
	if stage > 0 {
		m.Label(c.stageLabel(stage))
		m.JumpIf(Streak, Below, stage*c.target.Bytes, c.ofForm(nextLabel))
	}
	m.SetBank(Address{Streak, -stage * c.target.Bytes}, (c.banks()-1)*c.target.Bytes)
	m.Lag(stage * c.interleave * c.lanes)
}

// drainPipeline takes the blocks under way through their remaining stages, once no block is left to start.
func (c *compiler) drainPipeline(elements int) {
	for stage := 1; stage < c.stages; stage++ {
		c.machine.JumpIf(Count, AtLeast, (1-stage)*elements, c.stageLabel(stage))
	}
}

// abandonPipeline moves the pointers back to the first block that is not finished, for the loops that follow. It ends with the given label.
func (c *compiler) abandonPipeline(elements int, left string) {
	if c.stages == 1 {
		return
	}
	for stage := 1; stage < c.stages; stage++ {
		c.machine.JumpIf(Streak, Below, stage*c.target.Bytes, left)
		c.advance(-elements)
	}
	c.machine.Label(left)
	c.machine.(PipeliningMachine).Lag(0)
}
