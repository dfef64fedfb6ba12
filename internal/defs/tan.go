package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Tan() *Function {
	return define(Function{
		Name: "Tan", Family: ElementaryFamily, Device: "tan", Doc: "the tangent of x, in radians",
		Body: unary(tan), MaxULP: 1, Exact: "tan(x)", OftenAt: []float64{0},
		Special: []string{"Tan(±0) = ±0", "Tan(±Inf) = NaN", "Tan(NaN) = NaN"},
	})
}

// tan reduces |x| to an [angle], jπ/16 + r. With tan(jπ/16) = p/q from tables, and t = tan r = r + tail,
//
//	tan(jπ/16 + r) = (p + q·t)/(q - p·t).
//
// At the poles q is 0, so they need no path of their own. The numerator and the denominator
// are double words, and the quotient is corrected by its remainder, over a rough divisor.
//
// Error budget of Tan, in ULP:
//
//	                                                   float32  float64
//	the fit of tan r                                      0.05     0.02
//	evaluating t, and what the correction misses          0.11     0.11
//	the last rounding                                     0.50     0.50
//	total                                                 0.66     0.63
//	beside a pole, where r may be all in its low word        -     0.91
func tan(x Float) Float { return finiteOnly(x, MulSign(reduceAngle(x).tan(), x)) }

// tan evaluates the formula at [tan].
func (a angle) tan() Float {
	r := a.r.hi
	square := Mul(r, r)
	tail := FMA(Mul(r, square), tangentSeries(square), a.r.lo)
	linear := func(slope, constant Float) wide {
		sum := fastTwoFMA(slope, r, constant)
		return wide{sum.hi, FMA(slope, tail, sum.lo)}
	}

	p, q := tangentAsRatio(a.steps)
	numerator, denominator := linear(q, p), linear(Neg(p), q)
	y := Div(numerator.rounded(), denominator.rounded())
	remainder := FMA(Neg(y), denominator.lo, Add(FMA(Neg(y), denominator.hi, numerator.hi), numerator.lo))
	return FMA(remainder, roughReciprocal(denominator.rounded()), y)
}

// tangentSeries returns (tan r - r)/r³ from r², for the r of an angle.
func tangentSeries(square Float) Float {
	w := square.Width
	return polynomial(square, fit.Minimax{Of: "(tan(sqrt(x))/sqrt(x)-1)/x", Weight: "x", Hi: largestSquare(w), Terms: ByWidth(w, 2, 5)})
}

// tangentAsRatio returns two floats whose ratio is tan(steps·π/16) to more than their precision.
func tangentAsRatio(steps Int) (p, q Float) {
	const quarter = angleSteps / 2
	ps, qs := make([]float64, angleSteps), make([]float64, angleSteps)
	ps[0], qs[0] = NegZero, 1
	for j := 1; j < quarter; j++ {
		// Just below a power of two, a rounding has the least relative error.
		q := 0.96 * math.Cos(float64(j)*math.Pi/angleSteps)
		qs[j], ps[j] = fit.Anchor{Of: fmt.Sprintf("x*tanpi(%d/16)", j), Lo: 0.999 * q, Hi: q}.Point(steps.Width)
	}
	for j := range quarter { // tan(α + π/2) = -1/tan α
		ps[quarter+j], qs[quarter+j] = qs[j], -ps[j]
	}
	return Lookup(ps, steps), Lookup(qs, steps)
}
