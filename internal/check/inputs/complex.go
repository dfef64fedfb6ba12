package inputs

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/ir"
)

// hardPart draws a part of any size, often a moderate one.
func hardPart(r *rand.Rand, w ir.Width) float64 {
	bottom := w.MinExp() - w.FractionBits()
	return eitherSign(r, oneOf(r, uniform(r, 0, 2), magnitude(r, -6, 6), magnitude(r, -60, 60),
		magnitude(r, bottom, w.MaxExp()+1), magnitude(r, bottom, w.MinExp()+30)))
}

// hardComplex draws a point near the unit circle, near ±1, with parts of like size, or anywhere.
func hardComplex(r *rand.Rand, w ir.Width) []float64 {
	switch r.IntN(5) {
	case 0:
		x := w.Round(math.Cos(oneOf(r, uniform(r, 0, math.Pi), magnitude(r, -w.FractionBits()/2, 0))))
		y := math.Sqrt((1 - x) * (1 + x))
		return []float64{x, eitherSign(r, oneOf(r, y, near(r, y, 1)))}
	case 1:
		return []float64{eitherSign(r, oneOf(r, 1, near(r, 1, 1), near(r, 1, 1))), hardPart(r, w)}
	case 2:
		return hardVector(r, w, 2)
	}
	return []float64{hardPart(r, w), hardPart(r, w)}
}

// hardExponentAndAngle draws a real part up to where even a tiny sine overflows, and an angle.
func hardExponentAndAngle(r *rand.Rand, w ir.Width) []float64 {
	limit := ir.ByWidth(w, 200.0, 1500)
	x := oneOf(r, hardNearOrFar(r, w)[0], uniform(r, -2, 2), hardPart(r, w), uniform(r, -1, 1)*limit)
	return []float64{x, oneOf(r, hardAngle(r, w)[0], uniform(r, -4, 4), hardPart(r, w))}
}

// exchanged exchanges the parts that hard draws.
func exchanged(hard Generator) Generator {
	return func(r *rand.Rand, w ir.Width) []float64 {
		z := hard(r, w)
		return []float64{z[1], z[0]}
	}
}

// hardCMul draws parts whose products are near an end of the range.
func hardCMul(r *rand.Rand, w ir.Width) []float64 {
	edge := int(oneOf(r, float64(w.MaxExp()), float64(w.MinExp()))) / 2
	part := func() float64 { return eitherSign(r, magnitude(r, edge-2, edge+3)) }
	return []float64{part(), part(), part(), part()}
}

func hardCDiv(r *rand.Rand, w ir.Width) []float64 {
	return append(hardVector(r, w, 2), hardVector(r, w, 2)...)
}

// hardCPow draws x, and a y for which |y·log x| is up to 700, where the bound ends.
func hardCPow(r *rand.Rand, w ir.Width) []float64 {
	x := hardComplex(r, w)
	if half := w.FractionBits() / 2; r.IntN(4) == 0 { // |x|² is 1 but for its last place
		x = []float64{1, magnitude(r, -half-2, -half+1)}
	}
	product := cmplx.Rect(oneOf(r, uniform(r, 0, 700), magnitude(r, -4, 9)), uniform(r, -math.Pi, math.Pi))
	product = complex(real(product)/oneOf(r, 1, 8), imag(product))
	y := product / cmplx.Log(complex(w.Round(x[0]), w.Round(x[1])))
	return append(x, real(y), imag(y))
}
