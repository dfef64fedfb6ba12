package inputs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/ir"
)

// hardSum draws terms that cancel, overflow, or differ so much that the smaller only decides the rounding.
func hardSum(r *rand.Rand, w ir.Width) []float64 {
	x := eitherSign(r, oneOf(r, 1, w.MaxFinite(), magnitude(r, w.MinExp()-8, w.MaxExp())))
	return []float64{x, eitherSign(r, x*oneOf(r, 1, magnitude(r, -70, 0)))}
}

// hardProduct draws factors, some of them short, whose product is near an end of the range.
func hardProduct(r *rand.Rand, w ir.Width) []float64 {
	exponent := int(oneOf(r, 0, float64(w.MaxExp()), float64(w.MinExp()+r.IntN(4*w.FractionBits())-w.FractionBits()-4)))
	mantissa := func() float64 {
		return eitherSign(r, oneOf(r, uniform(r, 1, 2), near(r, 1, 10), float64(8+r.IntN(8))/8))
	}
	share := exponent/2 + r.IntN(w.MaxExp()) - w.MaxExp()/2
	return []float64{math.Ldexp(mantissa(), share), math.Ldexp(mantissa(), exponent-share)}
}

// hardQuotient draws operands whose quotient is near an end of the range, or all but exact.
func hardQuotient(r *rand.Rand, w ir.Width) []float64 {
	v := hardProduct(r, w)
	return either(r, []float64{v[0], 1 / v[1]}, []float64{v[0] * v[1], v[1]})
}

// hardFMA draws a product, and an addend that cancels it, is far below it, or breaks a tie.
func hardFMA(r *rand.Rand, w ir.Width) []float64 {
	// A product of two short odd numbers lies halfway between floats, where the least z decides.
	odd := func() float64 { return math.Floor(magnitude(r, w.FractionBits()/2, w.FractionBits()/2+1))*2 + 1 }
	v := either(r, []float64{odd(), eitherSign(r, odd())}, hardProduct(r, w))
	product := w.Round(v[0]) * w.Round(v[1])
	anywhere := magnitude(r, w.MinExp()-w.FractionBits(), w.MaxExp()+1)
	return append(v, eitherSign(r, oneOf(r, 0, product, near(r, product, 10), product*magnitude(r, -120, 60), anywhere)))
}

// hardFastDiv draws operands from anywhere in the range, and from its ends.
func hardFastDiv(r *rand.Rand, w ir.Width) []float64 {
	return []float64{math.Exp2(hardExponent(r, w)), eitherSign(r, math.Exp2(hardExponent(r, w)))}
}

func hardReciprocal(r *rand.Rand, w ir.Width) []float64 {
	return []float64{eitherSign(r, hardRoot(1)(r, w)[0])}
}

// hardRemainder draws a dividend at or near a whole or half multiple of the divisor.
func hardRemainder(r *rand.Rand, w ir.Width) []float64 {
	y := w.Round(oneOf(r, float64(1+r.IntN(99)), magnitude(r, w.MinExp()-w.FractionBits(), w.MaxExp())))
	n := math.Round(magnitude(r, 0, w.FractionBits()+12)) / 2
	return []float64{eitherSign(r, oneOf(r, n*y, near(r, n*y, 16))), eitherSign(r, y)}
}

// hardScaling draws a number, and a power of two that takes it anywhere, or to an end of the range.
func hardScaling(r *rand.Rand, w ir.Width) []float64 {
	x := magnitude(r, w.MinExp()-w.FractionBits(), w.MaxExp()+1)
	return []float64{eitherSign(r, x), math.Round(2*(hardExponent(r, w)-math.Log2(x))) / 2}
}

// hardHalf draws a number at or near a multiple of 1/2.
func hardHalf(r *rand.Rand, w ir.Width) []float64 {
	half := math.Round(magnitude(r, -1, 66)) / 2
	return []float64{eitherSign(r, oneOf(r, half, near(r, half, w.FractionBits()-2)))}
}

func hardConversion(r *rand.Rand, _ ir.Width) []float64 {
	// A tie or an exact value of some type, with a little to either side.
	short := math.Round(magnitude(r, 0, int(oneOf(r, 9, 12, 25, 33, 53)))) * ir.Pow2(int(oneOf(r, -1, uniform(r, 0, 40), uniform(r, -160, 128))))
	return []float64{eitherSign(r, oneOf(r, short, near(r, short, 20)))}
}

// hardRoot draws from the binades that the method repeats over, from any other, or an exact power.
func hardRoot(degree int) Generator {
	return func(r *rand.Rand, w ir.Width) []float64 {
		whole := float64(1 + r.IntN(1<<(w.FractionBits()/degree)))
		power := math.Pow(whole, float64(degree)) * ir.Pow2(degree*(r.IntN(80)-50))
		return []float64{oneOf(r, magnitude(r, 0, degree), near(r, 1, 3), magnitude(r, w.MinExp()-w.FractionBits(), w.MaxExp()+1), power)}
	}
}

// hardNorm draws the n arguments of a norm.
func hardNorm(n int) Generator {
	return func(r *rand.Rand, w ir.Width) []float64 { return hardVector(r, w, n) }
}

// hardVector draws n parts of like size, anywhere in the range. Some start with a Pythagorean pair.
func hardVector(r *rand.Rand, w ir.Width, n int) []float64 {
	bottom := w.MinExp() - w.FractionBits()
	scale := ir.Pow2(int(oneOf(r, 0, uniform(r, float64(bottom), float64(w.MaxExp())), float64(w.MinExp()-r.IntN(4)), float64(w.MaxExp()-r.IntN(4)))))
	v := make([]float64, n)
	for i := range v {
		v[i] = scale * eitherSign(r, oneOf(r, uniform(r, 0, 2), near(r, 1, 3), near(r, math.Sqrt2, 3), magnitude(r, -30, 0)))
	}
	if r.IntN(8) == 0 {
		half := w.FractionBits() / 2
		p, q, unit := float64(r.IntN(1<<half)), float64(r.IntN(1<<half)), scale*ir.Pow2(-2*half)
		v[0], v[1] = (p*p-q*q)*unit, 2*p*q*unit
	}
	return v
}
