package vector

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// These are all the passes of the compiler, in order, whichever package has them. DEVMATH_DUMP
// shows the result of each under its name, and TestPassesAreListed keeps the list complete.
//
// On a formula's graph, in package formula:
//
//	graph           is its body, or one pass of a long row, as it comes to be compiled
//	open-nans       marks the steps that may give any NaN, as nothing sees its bits
//	group           cuts the steps into the groups that share a loop; a dump adds the group's number
//
// On a kernel for one lane, in packages ir and formula:
//
//	trace           records a definition, or the steps of a group, which are inlined
//	flatten         always takes rare paths: short ones in formulas, and those of common values in tolerant forms
//	keep-masks      keeps a condition a mask from one step to the next (formulas only)
//	known-numbers   drops the handling of NaN where a value cannot be one (formulas only)
//	canonical-last  makes a NaN canonical after a selection, once for both arms (formulas only)
//	store-uncut     stores a short integer without first setting its upper bits (formulas only)
//	seldom-nan      makes a stored NaN canonical on a rare path, where blends are slow (formulas only)
//	partial         lets a fold read a group that is cut short
//
// Here, for each instruction set. From ordinary on, they run once for each loop:
//
//	expand-early    writes out what may add rare paths or wider lanes: division of integers, and directed rounding
//	with-lines      simplifies a partial fold for some lengths of input
//	ordinary        replaces rare paths by exits (not in the general loop)
//	scale-by-bits   scales by adding to the exponent, which cannot underflow (general loop only)
//	vectorize       turns each lane into as many vectors as a step takes, interleaved, and folds any rows
//	exact-products  adds a product of widened floats by an FMA (kernels on rows only)
//	lower           writes out the other operations that the target lacks
//	drop-bitcasts   forgets the difference between floats and integers
//	select          picks the instructions, in their order
//	pipeline        cuts them into stages (block loop only)
//	reorder         sorts the steps of each stage, so that they wait less (not in the general loop)
//	load-ahead      ends a step with the loads of the next (rest loop only)
//	allocate        gives them registers, and lists them inside the loops
//	encode          makes their bytes (native code only, in package native)
//
// The other back ends start from the kernel for one lane, too:
//
//	copy            gives the kernel for single calls a graph of its own
//	expand-scales   writes out scaling and exponents for package decide, and then
//	decide          makes each path of a single call, for scalar x86 code and plain Go
//	lower-exits     turns exits into jumps, in scalar x86 code: between decide and lower
//	pool-constants  makes its constants operands in memory: between drop-bitcasts and select
//	lower-for-go    writes out the operations that plain Go lacks
//	lower-ptx       likewise for CUDA, and then
//	ptx             writes the module
//	lower-hip       likewise for ROCm, and then
//	hip             writes the source

// expandEarly runs first, so that the loops know of every rare path and every width.
func expandEarly(k *ir.Kernel, t *Target) *ir.Kernel {
	return k.Rewrite("expand-early", func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpUDiv {
			return ir.Expand(n)
		}
		if _, rounded := n.Op.Nearest(); rounded {
			return t.Lower(n)
		}
		return nil
	})
}

// scaleByBits is for the general loop, which also computes a usual value in the lanes that then take a rare path.
// There an instruction that scales would underflow, which is slow on Intel's cores.
func scaleByBits(k *ir.Kernel) *ir.Kernel {
	if !k.Has(ir.OpRare) {
		return k
	}
	return k.Rewrite("scale-by-bits", func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpScaleNormal {
			return ir.Expand(n)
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
func (c *compiler) chooseBlock(k *ir.Kernel) *schedule {
	ordinary, before := k.Ordinary(), c.interleave
	limit := cost.BlockLimit(ordinary, c.target.BlockLimit)
	single := c.body(ordinary, "block1", c.lanes, false)
	for c.interleave = cost.InterleavingToTry(ordinary, single.size, limit); c.interleave > 1; c.interleave-- {
		if c.interleave%2 == 1 && inPairs(ordinary) {
			continue
		}
		s := c.body(ordinary, fmt.Sprint("block", c.interleave), c.interleave*c.lanes, false)
		// Stages only add instructions, so a block that is too long without them needs no search.
		if s.size > limit {
			continue
		}
		s = c.pipelined(s)
		// A second vector pays even if it is spilled, where the steps get sorted, or the rounds of a formula's loop wait for each other.
		paysAnyway := c.interleave == 2 && (c.canRearrange(s) || countersOf(ordinary) != nil)
		// The first tolerant form adds only values that wait for the end of the block, and those are cheap to spill.
		paysAnyway = paysAnyway || c.form == 1 && c.stages == 1 && c.interleave == before
		if s.size <= limit && (paysAnyway || cost.NearlyFits(s.pressure(c.target), cost.Pressure{Vectors: c.target.Vectors, Masks: c.target.Masks})) {
			return s
		}
	}
	return c.pipelined(single)
}

func (c *compiler) pipelined(s *schedule) *schedule {
	if c.canRearrange(s) {
		s = pipeline(s, c.target, c.fewestStages)
	}
	c.stages = len(s.cuts) + 1
	return s
}

// canRearrange reports whether the steps of a block may be cut into stages, and sorted.
func (c *compiler) canRearrange(s *schedule) bool {
	_, can := c.machine.(PipeliningMachine)
	return can && !slices.ContainsFunc(s.steps, step.hasBody)
}
