package inputs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/ir"
)

// hardExponent draws the base-2 logarithm of a result: anywhere, near 1, or at an edge of the range.
func hardExponent(r *rand.Rand, w ir.Width) float64 {
	top, bottom := float64(w.MaxExp()+1), float64(w.MinExp()-w.FractionBits()-1)
	return oneOf(r, uniform(r, bottom, top), uniform(r, -2, 2), uniform(r, bottom-1, float64(w.MinExp()+1)),
		near(r, top, 8), near(r, bottom, 8))
}

// hardExp draws an argument of the exponential whose base is 2**log2Base. Some are whole, for the exact powers.
func hardExp(log2Base float64) Generator {
	return func(r *rand.Rand, w ir.Width) []float64 {
		x := hardExponent(r, w) / log2Base
		return []float64{oneOf(r, x, x, x, math.Round(x))}
	}
}

// hardNearOrFar draws an argument of e**x of either sign: tiny, a few table steps, or up to overflow.
func hardNearOrFar(r *rand.Rand, w ir.Width) []float64 {
	x := oneOf(r, magnitude(r, -60, 0), magnitude(r, -7, 1), uniform(r, 0, 45), hardExponent(r, w)*math.Ln2,
		near(r, float64(w.MaxExp()+2)*math.Ln2, 8))
	return []float64{eitherSign(r, x)}
}

// hardLogarithm draws a number near 1, where the logarithm cancels, or a power of two.
func hardLogarithm(r *rand.Rand, w ir.Width) []float64 {
	power := ir.Pow2(r.IntN(2*w.MaxExp()+w.FractionBits()) + w.MinExp() - w.FractionBits())
	return []float64{oneOf(r, near(r, 1, 3), uniform(r, 0.9, 1.15), uniform(r, 0.5, 2), power)}
}

// hardLog10 adds the powers of ten, whose logarithms must be exact.
func hardLog10(r *rand.Rand, w ir.Width) []float64 {
	x := hardLogarithm(r, w)[0]
	return []float64{oneOf(r, x, x, x, math.Pow10(r.IntN(23)))}
}

// hardSmall draws a number of either sign below 1, often one that 1+x rounds away or nearly so.
func hardSmall(r *rand.Rand, w ir.Width) float64 {
	last := -w.FractionBits()
	return eitherSign(r, oneOf(r, magnitude(r, last-8, 0), magnitude(r, last-3, last+3), magnitude(r, -7, 0), r.Float64()))
}

func hardLog1p(r *rand.Rand, w ir.Width) []float64 {
	return []float64{oneOf(r, hardSmall(r, w), hardSmall(r, w), near(r, -1, 1), magnitude(r, 0, 60), hardLogarithm(r, w)[0]-1)}
}

// hardPower draws a base near 1 with an exponent that takes the power anywhere in the range, or whole operands.
func hardPower(r *rand.Rand, w ir.Width) []float64 {
	x := w.Round(hardLogarithm(r, w)[0])
	y := oneOf(r, hardExponent(r, w)/math.Log2(x), uniform(r, -130, 130))
	if r.IntN(4) == 0 {
		// The largest y that the cheaper logarithms of FastPow and Pow serve.
		return []float64{uniform(r, 0.5, 2), eitherSign(r, oneOf(r, 16, 128)*uniform(r, 0.9, 1))}
	}
	if r.IntN(3) == 0 {
		return []float64{oneOf(r, -x, float64(r.IntN(41)-20)), math.Round(oneOf(r, y, y/8))}
	}
	return []float64{x, y}
}

// hardPown adds exponents too long for a float32.
func hardPown(r *rand.Rand, w ir.Width) []float64 {
	if r.IntN(2) == 0 {
		return hardPower(r, w)
	}
	n := eitherSign(r, magnitude(r, 0, 31))
	return []float64{eitherSign(r, math.Exp2(hardExponent(r, w)/n)), n}
}

func hardRootn(r *rand.Rand, w ir.Width) []float64 {
	x := oneOf(r, hardLogarithm(r, w)[0], math.Exp2(hardExponent(r, w)))
	return []float64{eitherSign(r, x), eitherSign(r, oneOf(r, 1, magnitude(r, 0, 3), magnitude(r, 0, 31)))}
}

// hardSaturating draws from the binades 2**lo to 2**hi, over which a function such as tanh bends from x to 1.
func hardSaturating(lo, hi int) Generator {
	return func(r *rand.Rand, _ ir.Width) []float64 { return []float64{eitherSign(r, magnitude(r, lo, hi))} }
}

func hardAsinh(r *rand.Rand, w ir.Width) []float64 {
	return []float64{oneOf(r, hardSmall(r, w), hardSmall(r, w), uniform(r, -4, 4), magnitude(r, 0, 70))}
}

func hardAcosh(r *rand.Rand, w ir.Width) []float64 {
	return []float64{1 + oneOf(r, magnitude(r, -w.FractionBits(), 0), magnitude(r, -12, 2), magnitude(r, 0, 70))}
}

func hardAtanh(r *rand.Rand, w ir.Width) []float64 {
	return []float64{oneOf(r, hardSmall(r, w), hardSmall(r, w), eitherSign(r, near(r, 1, 1)))}
}
