package defs

import (
	"fmt"
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Erfc() *Function {
	return define(Function{
		Name: "Erfc", Family: SpecialFamily, Device: "erfc", Doc: "1 - Erf(x), the complementary error function of x",
		Body: unary(erfc), Single: unary(singleErfc), MaxULP: 2, Limit: 2, Monotonic: Falling, Exact: "erfc(x)", OftenAt: []float64{0},
		Special: []string{"Erfc(±0) = 1", "Erfc(+Inf) = 0", "Erfc(-Inf) = 2", "Erfc(NaN) = NaN"},
	})
}

func (Catalog) NormCDF() *Function {
	return define(Function{
		Name: "NormCDF", Family: SpecialFamily, Device: "ncdf normcdf",
		Doc:  "the probability that a standard normal variable is below x",
		Body: unary(normCDF), MaxULP: 2, Limit: 1, Monotonic: Rising, Exact: "erfc(-x/sqrt(2))/2",
		Special: []string{"NormCDF(±0) = 0.5", "NormCDF(+Inf) = 1", "NormCDF(-Inf) = 0", "NormCDF(NaN) = NaN"},
	})
}

func (Catalog) Erfcx() *Function {
	return define(Function{
		Name: "Erfcx", Family: SpecialFamily, Device: "erfcx", Doc: "Exp(x*x) * Erfc(x), the scaled complementary error function of x",
		Body: unary(erfcx), MaxULP: 2, Monotonic: Falling, Exact: "erfcx(x)",
		Special: []string{"Erfcx(±0) = 1", "Erfcx(+Inf) = 0", "Erfcx(-Inf) = +Inf", "Erfcx(NaN) = NaN"},
	})
}

// erfc is the [gaussianTail] for x ≥ 0, and 2 less that for x < 0.
//
// Error budget of Erfc and NormCDF, in ULP, in the tail for float64, and just past the middle for float32:
//
//	                                          float32  float64
//	the fits of g and the exponential, there     0.02     0.29
//	evaluating g                                 0.11     0.24
//	roundings in the exponential                 0.30     0.17
//	the last rounding                            0.50     0.50
//	total                                        0.93     1.20
func erfc(x Float) Float { return gaussianTail(x, Less(x, 0), 1, 2) }

// singleErfc knows that erfc(6) is under half a last place of 2.
func singleErfc(x Float) Float { return Select(Less(x, -6), 2, erfc(x)) }

func normCDF(x Float) Float { return gaussianTail(x, Greater(x, 0), 0.5, 1) }

// gaussianTail returns the area beyond |x| under a bell exp(-k·x²) of the given total area,
// or where complement is true, the rest of the area. The tail is
//
//	exp(-k·x² + g(|x|)),  g(a) = log(erfcx(√k·a)·total/2),
//
// where g varies slowly, and is fitted piece by piece. As k is a power of two,
// [coarseExp] takes the large term k·x² without rounding it.
func gaussianTail(x Float, complement Mask, k, total float64) Float {
	w := x.Width
	at := func(unscaled float64) float64 { return unscaled / math.Sqrt(k) }
	normalUpTo := ByWidth(w, 9.0, 26)  // where erfc is still a normal number
	vanishes := ByWidth(w, 10.1, 27.3) // where it rounds to zero
	unusual := Beyond(x, math.Floor(at(normalUpTo)))
	a := Rare(unusual, Min(Abs(x), at(vanishes)), Abs(x))
	g := widening(a, at(vanishes+0.01), ByWidth(w, 2, 4)).monotonic().curve(ByWidth(w, 5, 13), func(_, _ float64) target {
		return absolutely(fmt.Sprintf("log(erfcx(sqrt(%v)*x)*%v)", k, total/2))
	})
	ka := a
	if k != 1 {
		ka = Mul(a, k)
	}
	fraction, n := coarseExp(Neg(ka), a, g)
	tail := Rare(unusual, Select(IsNaN(x), NaN, scaleAnywhere(fraction, n)), n.Scale(fraction))
	return Select(complement, Sub(total, tail), tail)
}

// erfcx fits the function of a = |x| piece by piece. In the last piece it fits a·erfcx(a), which tends to 1/√π,
// and multiplies by 1/a. For x < 0 it reflects:
//
//	erfcx(-a) = 2·exp(a²) - erfcx(a).
//
// For a large a, the second term is too small to count, with or without its factor a.
//
// Error budget of Erfcx, in ULP, for a small x < 0, where the terms cancel by half:
//
//	                                    float32  float64
//	the fits, there                        0.03     0.05
//	evaluating the curve                   0.09     0.17
//	roundings in the exponential           0.05     0.08
//	rounding exp(a²), which is doubled     1.00     1.00
//	the last rounding                      0.50     0.50
//	total                                  1.67     1.80
func erfcx(x Float) Float {
	w := x.Width
	a := Abs(x)
	p := halfLine(a, 15).monotonic()
	right := p.curve(ByWidth(w, 6, 14), func(_, hi float64) target {
		if hi == Inf {
			return relatively("x*erfcx(x)")
		}
		return relatively("erfcx(x)")
	})

	capped := Min(a, ByWidth(w, 9.4, 26.64)) // where exp(a²) is still finite, but twice that is not
	fraction, n := coarseExp(capped, capped, exactly(x.Const(0)))
	left := Sub(FMA(n.Scale(fraction), 2, Neg(right.hi)), right.lo)

	factor := Select(p.inLast(), Div(1, a), 1)
	y := Select(Less(x, 0), left, FMA(factor, right.hi, Mul(factor, right.lo)))
	return Rare(IsNaN(x), NaN, y)
}
