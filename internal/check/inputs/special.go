package inputs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/ir"
)

// hardGaussian draws x for which exp(±x²) is anywhere in range, near 1, or at an edge of the range.
func hardGaussian(r *rand.Rand, w ir.Width) float64 {
	return eitherSign(r, oneOf(r, math.Sqrt(math.Ln2*math.Abs(hardExponent(r, w))), uniform(r, 0, 1), magnitude(r, -8, 5)))
}

func hardErfc(r *rand.Rand, w ir.Width) []float64 {
	return []float64{hardGaussian(r, w)}
}

func hardErfcx(r *rand.Rand, w ir.Width) []float64 {
	return []float64{oneOf(r, hardGaussian(r, w), hardGaussian(r, w), magnitude(r, 3, 8), w.MaxFinite()*magnitude(r, -6, 0))}
}

func hardNormCDF(r *rand.Rand, w ir.Width) []float64 {
	return []float64{math.Sqrt2 * hardGaussian(r, w)}
}

// hardProbability draws from (0, 1): the middle, the edges between pieces, and both tails.
func hardProbability(r *rand.Rand, w ir.Width) float64 {
	least := w.MinExp() - w.FractionBits()
	return oneOf(r, uniform(r, 0, 1), uniform(r, 0, 1), near(r, 0.5, 1), near(r, ir.Pow2(-r.IntN(19)), 4),
		magnitude(r, -24, 0), magnitude(r, least, 0), magnitude(r, least, w.MinExp()+2), 1-magnitude(r, -w.FractionBits()-1, 0))
}

func hardErfinv(r *rand.Rand, w ir.Width) []float64 {
	return []float64{eitherSign(r, oneOf(r, 1-magnitude(r, -w.FractionBits()-1, 0), hardProbability(r, w)))}
}

func hardErfcinv(r *rand.Rand, w ir.Width) []float64 {
	return []float64{2 * hardProbability(r, w)}
}

func hardNormCDFInv(r *rand.Rand, w ir.Width) []float64 {
	return []float64{hardProbability(r, w)}
}

// hardGamma draws a number near a pole or a factorial, or near where Gamma or Lgamma overflows.
func hardGamma(r *rand.Rand, w ir.Width) []float64 {
	whole := math.Round(uniform(r, 0, oneOf(r, 4, 24, ir.ByWidth(w, 45.0, 190))))
	overflow := oneOf(r, ir.ByWidth(w, 35.04, 171.62), ir.ByWidth(w, 4.085e36, 2.56e305), 1/w.MaxFinite())
	return []float64{eitherSign(r, oneOf(r, whole, near(r, whole, 3), near(r, whole, 3), whole+uniform(r, 0, 1), whole+uniform(r, 0, 1),
		uniform(r, 0, 8), near(r, overflow, 4), magnitude(r, -w.FractionBits()-12, w.FractionBits()+4)))}
}

// hardLgamma also draws numbers next to the zeros on each side of the poles.
func hardLgamma(r *rand.Rand, w ir.Width) []float64 {
	lgamma := func(x float64) float64 {
		y, _ := math.Lgamma(x)
		return y
	}
	pole := -math.Floor(uniform(r, 2, oneOf(r, 5, ir.ByWidth(w, 11.0, 19))))
	zero := zeroBetween(lgamma, pole-0.6, oneOf(r, pole, pole-1))
	nearest := math.Round(zero)
	return either(r, hardGamma(r, w), []float64{oneOf(r, near(r, zero, 46), near(r, zero, 3), nearest+(zero-nearest)*magnitude(r, -3, 3), uniform(r, -5, 0))})
}

// hardBessel draws from each region of the method, and near the crests and next to the zeros of f, which is
// the standard function. Zero number k lies near (k+shift)·π.
func hardBessel(f func(float64) float64, shift float64) func(*rand.Rand, ir.Width) []float64 {
	return func(r *rand.Rand, w ir.Width) []float64 {
		const far = 8 // from here on the functions are taken as waves
		guess := (math.Floor(oneOf(r, uniform(r, 0, 17), uniform(r, 0, 17), magnitude(r, 4, 20))) + shift) * math.Pi
		zero := zeroBetween(f, guess-0.5, guess+0.5)
		zeroOrCrest := (math.Round(magnitude(r, 0, 20)) + 0.5) * math.Pi / 2
		x := oneOf(r, uniform(r, 0, 1), uniform(r, 0, far), uniform(r, far, 52), near(r, zeroOrCrest, 6), near(r, zero, 48), near(r, zero, 5),
			magnitude(r, -30, 45), magnitude(r, 10, w.MaxExp()), oneOf(r, w.MaxFinite()*magnitude(r, -4, 0), w.MinNormal()*magnitude(r, -6, 4)))
		return []float64{oneOf(r, x, x, x, -x)}
	}
}

// zeroBetween bisects for the point where f loses the sign that it has at a.
func zeroBetween(f func(float64) float64, a, b float64) float64 {
	negative := f(a) < 0
	for range 54 {
		if middle := (a + b) / 2; f(middle) < 0 == negative {
			a = middle
		} else {
			b = middle
		}
	}
	return a
}

// hardBesselI draws from each region of the method, and near overflow.
func hardBesselI(r *rand.Rand, w ir.Width) []float64 {
	overflow := ir.ByWidth(w, 91.9, 713.99)
	return []float64{eitherSign(r, oneOf(r, uniform(r, 0, 2), uniform(r, 0, 30), uniform(r, 0, overflow), near(r, overflow, 7),
		magnitude(r, -30, 5), w.MinNormal()*magnitude(r, -w.FractionBits(), 4)))}
}
