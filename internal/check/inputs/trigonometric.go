package inputs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/ir"
)

// hardAngle draws an angle near a multiple of π/2, where the reduction cancels, or a huge one.
func hardAngle(r *rand.Rand, w ir.Width) []float64 {
	zero := math.Round(magnitude(r, 0, w.FractionBits()-4)) * math.Pi / 2
	// Of all float64 values, this one is nearest to a multiple of π/2.
	const closest = 6381956970095103 * 0x1p797
	return []float64{eitherSign(r, oneOf(r, zero, near(r, zero, 8), near(r, zero, 24), zero+uniform(r, -0.3, 0.3),
		uniform(r, 0, 4), magnitude(r, 10, w.MaxExp()), oneOf(r, closest, 2*closest, 1.23e300, zero, zero, zero)))}
}

// hardHalfTurns draws a number near a multiple of 1/2, where the functions of πx have their zeros and poles.
func hardHalfTurns(r *rand.Rand, w ir.Width) []float64 {
	node := math.Round(magnitude(r, -1, w.FractionBits()+3)) / 2
	return []float64{eitherSign(r, oneOf(r, node, near(r, node, 8), node+uniform(r, -0.1, 0.1), uniform(r, 0, 0.1), uniform(r, 0, 1), tinyAngle(r, w)))}
}

// hardSine draws a number near 1/2, where the method changes, near 1, or tiny.
func hardSine(r *rand.Rand, w ir.Width) []float64 {
	x := oneOf(r, near(r, 0.5, 3), uniform(r, 0.45, 0.6), uniform(r, 0, 1), 1-magnitude(r, -w.FractionBits(), -1), magnitude(r, -30, 0), tinyAngle(r, w))
	return []float64{eitherSign(r, x)}
}

// hardTangent draws a number near an edge between pieces of the table, or of any size.
func hardTangent(r *rand.Rand, w ir.Width) []float64 {
	edge := math.Ldexp(oneOf(r, 1, 1.125, math.Pi/2, 1.625), r.IntN(8)-4)
	return []float64{eitherSign(r, oneOf(r, near(r, edge, 4), magnitude(r, -5, 5), magnitude(r, -30, 64), tinyAngle(r, w)))}
}

// hardPoint draws y and x at any scale, with a slope that is moderate, extreme, or about to underflow.
func hardPoint(r *rand.Rand, w ir.Width) []float64 {
	x := oneOf(r, magnitude(r, 0, 1), magnitude(r, w.MinExp()-w.FractionBits(), w.MaxExp()+1))
	slope := oneOf(r, magnitude(r, -5, 1), magnitude(r, -5, 1), magnitude(r, -60, 60), magnitude(r, w.MinExp()-4, w.MinExp()+8))
	return []float64{eitherSign(r, x*slope), oneOf(r, x, x, -x)}
}

// tinyAngle draws an angle about the least normal number, whose low words underflow.
func tinyAngle(r *rand.Rand, w ir.Width) float64 { return magnitude(r, w.MinExp()-4, w.MinExp()+6) }
