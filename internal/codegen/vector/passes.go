package vector

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// The passes, in order. Each is a step of [Compile] or of compiler.body,
// and DEVMATH_DUMP shows its result under this name:
//
//	expand-rounded  writes out directed rounding where the target lacks it, as that may add rare paths
//	ordinary        replaces rare paths by exits (block loop only)
//	vectorize       turns each lane into as many vectors as a step takes, interleaved, and folds any rows
//	lower           writes out the other operations that the target lacks
//	drop-bitcasts   forgets the difference between floats and integers
//	select          picks the instructions, in their order
//	pipeline        cuts them into stages (block loop only)
//	allocate        gives them registers, and lists them inside the loops

// expandRounded runs first, so that the loops know of every rare path.
func expandRounded(k *ir.Kernel, t *Target) *ir.Kernel {
	return k.Rewrite("expand-rounded", func(n *ir.Node) *ir.Node {
		if _, rounded := n.Op.Nearest(); rounded {
			return t.Lower(n)
		}
		return nil
	})
}

// body returns the schedule for one step of a loop, which takes so many elements. Its dumps carry the loop's name.
func (c *compiler) body(k *ir.Kernel, loop string, elements int, partial bool) *schedule {
	return c.selectFor(vectorize(k.Renamed(k.Name+"."+loop), c.target, elements), partial)
}

// selectFor returns the schedule for a kernel whose values are vectors.
func (c *compiler) selectFor(k *ir.Kernel, partial bool) *schedule {
	return selectInstructions(k.Rewrite("lower", c.target.Lower).DropBitcasts(), c.machine, partial)
}

// chooseBlock returns the body of the block loop, and sets how many vectors and stages it has.
// It interleaves as many vectors as the limit on code and the registers allow.
func (c *compiler) chooseBlock() *schedule {
	ordinary := c.kernel.Ordinary()
	single := c.body(ordinary, "block1", c.lanes, false)
	for c.interleave = cost.InterleavingToTry(single.size, c.target.BlockLimit); c.interleave > 1; c.interleave-- {
		if c.interleave%2 == 1 && inPairs(ordinary) {
			continue
		}
		s := c.body(ordinary, fmt.Sprint("block", c.interleave), c.interleave*c.lanes, false)
		// Stages only add instructions, so a block that is too long without them needs no search.
		if s.size > c.target.BlockLimit {
			continue
		}
		s = c.pipelined(s)
		if s.size <= c.target.BlockLimit && cost.NearlyFits(s.pressure(c.target), cost.Pressure{Vectors: c.target.Vectors, Masks: c.target.Masks}) {
			return s
		}
	}
	return c.pipelined(single)
}

func (c *compiler) pipelined(s *schedule) *schedule {
	_, can := c.machine.(PipeliningMachine)
	if can && !slices.ContainsFunc(s.steps, step.hasBody) {
		s = pipeline(s)
	}
	c.stages = len(s.cuts) + 1
	return s
}
