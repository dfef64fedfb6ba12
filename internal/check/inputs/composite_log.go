package inputs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/ir"
)

// hardLogit draws a probability, often one of those next to a half, where the odds are nearly 1.
func hardLogit(r *rand.Rand, w ir.Width) []float64 {
	nextToHalf := 0.5 + math.Round(uniform(r, -40, 40))*ir.Pow2(-w.FractionBits()-2)
	return []float64{oneOf(r, hardProbability(r, w), hardProbability(r, w), uniform(r, 0.45, 0.55), nextToHalf)}
}

// hardXlogy draws a hard logarithm, and a factor that may take the product to either end of the range.
func hardXlogy(r *rand.Rand, w ir.Width) []float64 {
	x := oneOf(r, uniform(r, 1, 2), uniform(r, 1, 2), w.MaxFinite()*magnitude(r, -12, 0), w.MinNormal()*magnitude(r, -w.FractionBits(), 30), 0)
	return []float64{eitherSign(r, x), hardLogarithm(r, w)[0]}
}

// hardLogAddExp draws a gap of any size, and a larger operand that is tiny, or ordinary, or cancels some or all of the logarithm.
func hardLogAddExp(r *rand.Rand, w ir.Width) []float64 {
	gap := oneOf(r, magnitude(r, -30, 0), uniform(r, 0, 4), uniform(r, 0, 45), uniform(r, 30, 110), math.Ln2*math.Abs(hardExponent(r, w)))
	log := math.Log1p(math.Exp(-gap))
	m := oneOf(r, -log*uniform(r, 0, 1.5), -log*uniform(r, 0, 1), -near(r, log, 2), 0, eitherSign(r, magnitude(r, -100, 0)), uniform(r, -50, 50))
	return either(r, []float64{m, m - gap}, []float64{m - gap, m})
}

// hardLogNormCDF draws from both tails, the change of method on the left, and where the result overflows.
func hardLogNormCDF(r *rand.Rand, w ir.Width) []float64 {
	edge, overflow := ir.ByWidth(w, -12.0, -36), -math.Sqrt2*math.Sqrt(w.MaxFinite())
	return []float64{oneOf(r, hardNormCDF(r, w)[0], hardNormCDF(r, w)[0], uniform(r, -2, 2), near(r, edge, 2), -magnitude(r, 3, 40), near(r, overflow, 2))}
}

// hardDigamma draws from the inputs of Gamma, and near the zeros: the positive one, and one between each two poles.
func hardDigamma(r *rand.Rand, w ir.Width) []float64 {
	const positiveZero = 1.4616321449683622
	pole := math.Floor(magnitude(r, 0, 1+r.IntN(w.FractionBits()-2)))
	negativeZero := -pole + math.Atan(math.Pi/math.Log(pole+0.125))/math.Pi
	return []float64{oneOf(r, hardGamma(r, w)[0], hardGamma(r, w)[0], near(r, positiveZero, 2), negativeZero+uniform(r, -0.1, 0.1))}
}
