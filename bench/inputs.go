package main

import (
	"math"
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

	"nan":       byPart(sprinkled(0.01, math.NaN(), true)),
	"zeros":     byPart(sprinkled(0.5, 0, false)),
	"sparse":    byPart(sprinkled(0.5, 0, true)),
	"-inf":      byPart(sprinkled(0.5, math.Inf(-1), false)),
	"underflow": underflowing,
	"negative":  byPart(negative),
}

// realKinds are the unusual values that real data has.
var realKinds = []string{"nan", "zeros", "sparse", "-inf", "underflow", "negative"}

// sprinkled draws typical values, and puts another in a share of the first input, or of every one that is a slice of floats.
func sprinkled(share, value float64, everyInput bool) suite.Draw {
	return func(k suite.Kernel, r *rand.Rand, e ir.Elem, input int) uint64 {
		if e.Kind() == ir.KindFloat && (everyInput || input == 0) && !k.Inputs()[input].Scalar && r.Float64() < share {
			return e.Format().Bits(value)
		}
		return suite.Typical(k, r, e, input)
	}
}

// underflowing draws cases of which half have the first input of [underflowOf], if there is one.
func underflowing(k suite.Kernel, r *rand.Rand, n int) []suite.Case {
	if x := underflowOf(k); x != 0 {
		return k.Cases(sprinkled(0.5, x, false), r, n)
	}
	return k.Cases(suite.Typical, r, n)
}

// underflowOf returns a large first input for which the first result is zero, or else 0.
func underflowOf(k suite.Kernel) float64 {
	operands, in, out := k.Cases(suite.Typical, suite.Seeded(11), 1)[0], k.Inputs()[0].Elem, k.Params[0].Elem
	for _, x := range []float64{-2000.25, 2000.25} {
		operands[0] = suite.Encode(in, x)
		if k.IsElementwise() && out.Kind() == ir.KindFloat {
			if results, _ := k.Eval(operands); suite.Decode(out, results[0]) == 0 {
				return x
			}
		}
	}
	return 0
}

// negative gives half of the first input the other sign, and makes the others whole, as the exponents of such bases are.
func negative(k suite.Kernel, r *rand.Rand, e ir.Elem, input int) uint64 {
	x := suite.Decode(e, suite.Typical(k, r, e, input))
	switch {
	case input > 0:
		x = math.Round(x)
	case r.IntN(2) == 0:
		x = -x
	}
	return suite.Encode(e, x)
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
