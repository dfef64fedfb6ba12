package main

import (
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// inputs says how to make the arguments of a kernel.
type inputs struct {
	kind   string // a key of drawers
	offset int    // of the slices from a cache line, in elements
}

var typical = inputs{kind: "typical"}

// A drawer draws so many cases for a kernel.
type drawer func(suite.Kernel, *rand.Rand, int) []suite.Case

func byPart(draw suite.Draw) drawer {
	return func(k suite.Kernel, r *rand.Rand, n int) []suite.Case { return k.Cases(draw, r, n) }
}

var drawers = map[string]drawer{
	"typical": byPart(suite.Typical),
	"mixed":   byPart(suite.Mixed),
	"tiny":    byPart(tiny),
	"wide":    byPart(suite.Wide),
	"special": suite.Kernel.HalfSpecial,
}

// tiny draws typical floats, and scales them by 2**-10 to 2**-70.
func tiny(k suite.Kernel, r *rand.Rand, e ir.Elem, input int) uint64 {
	bits := suite.Typical(k, r, e, input)
	if e.Kind() != ir.KindFloat {
		return bits
	}
	return suite.Encode(e, suite.Decode(e, bits)*ir.Pow2(-10-r.IntN(61)))
}

// arguments returns slices of n elements. Long ones repeat a run that no branch predictor can learn.
// Each has a vector of spare inputs after it, for peers that take only whole vectors.
func (in inputs) arguments(k suite.Kernel, n int) []suite.Slice {
	const longestRun, spare = 1 << 17, 16
	run := suite.Arguments(k.Params, drawers[in.kind](k, suite.Seeded(11), min(n+spare, longestRun)))
	args := make([]suite.Slice, len(run))
	for i, s := range run {
		whole := suite.NewSlice(s.Elem, in.offset+n+spare).Cut(in.offset, in.offset+n+spare)
		for rest := whole.Bytes; len(rest) > 0; {
			rest = rest[copy(rest, s.Bytes):]
		}
		if args[i] = whole.Cut(0, n); k.Params[i].Scalar {
			args[i] = whole.Cut(0, 1)
		}
	}
	return args
}
