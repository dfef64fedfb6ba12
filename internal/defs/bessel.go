package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = defineBessel(Function{
	Name: "J0", Device: "j0", Doc: "the order-zero Bessel function of the first kind",
	Body: unary(func(x Float) Float { return besselJ(0, x) }), Limit: 1, Exact: "j0(x)",
	Special: []string{"J0(±0) = 1", "J0(±Inf) = 0", "J0(NaN) = NaN"},
})

var _ = defineBessel(Function{
	Name: "J1", Device: "j1", Doc: "the order-one Bessel function of the first kind",
	Body: unary(func(x Float) Float { return besselJ(1, x) }), Exact: "copysign(1, x)*j1(abs(x))", TieBreak: tiesInward,
	Special: []string{"J1(±0) = ±0", "J1(±Inf) = ±0", "J1(NaN) = NaN"},
})

var _ = defineBessel(Function{
	Name: "Y0", Device: "y0", Doc: "the order-zero Bessel function of the second kind",
	Body: unary(func(x Float) Float { return besselY(0, x, y0NearPole(x)) }), Exact: "y0(x)",
	Special: []string{"Y0(±0) = -Inf", "Y0(+Inf) = 0", "Y0(x) = NaN for x < 0", "Y0(NaN) = NaN"},
})

var _ = defineBessel(Function{
	Name: "Y1", Device: "y1", Doc: "the order-one Bessel function of the second kind",
	Body: unary(func(x Float) Float { return besselY(1, x, y1NearPole(x)) }), Exact: "y1(x)",
	Special: []string{"Y1(±0) = -Inf", "Y1(+Inf) = 0", "Y1(x) = NaN for x < 0", "Y1(NaN) = NaN"},
})

func defineBessel(f Function) *Function {
	f.Family, f.MaxULP = SpecialFamily, 2
	f.Note = "For |x| > 0.5, the error is in ULP of the larger of the result and the amplitude Sqrt(2/(Pi*|x|))."
	f.ErrorScale = "when(abs(x) > 0.5, sqrt(2/(pi*abs(x))), 0)"
	return define(f)
}

const (
	besselNear = 0.5 // up to here the error is relative
	besselFar  = 8.0 // from here on the functions are taken as waves

	// overAmplitude weights a fit by the reciprocal of the amplitude, in whose ULP the error is measured.
	overAmplitude = "max(1, sqrt(pi*x/2))"
)

// besselJ fits J piece by piece up to besselFar, and takes [besselWave] beyond.
// Below besselNear it fits J1(x)/x, which takes out the zero at 0.
//
// Error budget of J0, J1, Y0 and Y1, in ULP, of the amplitude, for x near 41:
//
//	                                                          float32  float64
//	the fits of m and p, and the tables of the cosine, there     0.21     0.36
//	rounding the phase                                           0.05     0.05
//	roundings in the cosine                                      0.60     0.60
//	the last rounding                                            0.50     0.50
//	total                                                        1.36     1.51
func besselJ(order int, x Float) Float {
	a := Abs(x)
	p := widening(a, besselFar, 1)
	curve := p.curve(ByWidth(x.Width, 5, 11), func(lo, _ float64) target {
		if order == 1 && lo < besselNear {
			return relatively("j1(x)/x")
		}
		return target{fmt.Sprintf("j%d(x)", order), overAmplitude}
	})
	y := curve.rounded()
	if order == 1 {
		y = Select(p.below(besselNear), FMA(a, curve.hi, Mul(a, curve.lo)), y)
	}
	y = Select(p.below(besselFar), y, besselWave(order, x, 0))
	special := Select(IsNaN(x), NaN, withParity(order, x.Const(0), x))
	y = withParity(order, y, x)
	return Rare(largeAngle(x), Select(IsFinite(x), y, special), y)
}

// besselY fits Y from besselNear to besselFar, on pieces that shrink toward the pole, and takes [besselWave] beyond.
// Below besselNear it takes the value nearPole, on a rare path.
func besselY(order int, x, nearPole Float) Float {
	curve := geometric(x, -1, 4, mostPieces(x.Width)).curve(ByWidth(x.Width, 6, 14), func(_, _ float64) target {
		return target{fmt.Sprintf("y%d(x)", order), overAmplitude}
	})
	y := Select(Less(x, besselFar), curve.rounded(), besselWave(order, x, 1))

	unusual := Outside(x, besselNear, Inf)
	special := Select(Equal(x, 0), -Inf, Select(Equal(x, Inf), 0, NaN))
	return Rare(unusual, Rare(Less(0, x).And(Less(x, besselNear)), nearPole, special), y)
}

// y0NearPole is (2/π)·J0(x)·log x + b(x²).
func y0NearPole(x Float) Float {
	lead := fit.Value(x.Width, "2/pi")
	a := evenNearZero(x, fmt.Sprintf("2/pi*j0(x)-%x", lead), "2", 4, 7)
	b := evenNearZero(x, "y0(x)-2/pi*j0(x)*log(x)", "2", 4, 7)
	log := coarseLog(x)
	return FMA(log.hi, lead, FMA(log.lo, lead, FMA(log.rounded(), a, b)))
}

// y1NearPole is (-2/π + x²·((2/π)·J1(x)/x·log x + b(x²)))/x.
//
// Error budget of Y1, in ULP, near x = 0.35:
//
//	                           float32  float64
//	the fits, there               0.04     0.02
//	evaluating the term in x²     0.40     0.40
//	rounding the numerator        0.71     0.71
//	the last rounding             0.50     0.50
//	total                         1.65     1.63
func y1NearPole(x Float) Float {
	a := evenNearZero(x, "2/pi*j1(x)/x", "x*x", 3, 6)
	b := evenNearZero(x, "(y1(x)+2/pi/x-2/pi*j1(x)*log(x))/x", "2*x*x", 4, 6)
	lead := wideConst(x, "-2/pi")
	return Div(Add(lead.hi, FMA(Mul(x, x), FMA(coarseLog(x).rounded(), a, b), lead.lo)), x)
}

// evenNearZero fits an even function up to besselNear.
func evenNearZero(x Float, of, weight string, terms32, terms64 int) Float {
	return polynomial(Mul(x, x), fit.Minimax{
		Of: fit.At(of, "sqrt(x)"), Weight: fit.At(weight, "sqrt(x)"), Hi: besselNear * besselNear, Terms: ByWidth(x.Width, terms32, terms64),
	})
}

// besselWave returns J at a = |x|, or Y, which lags a quarter turn. Both are a modulus times the cosine of a phase:
//
//	√(2/(πa))·(1 + m(1/a²)) · cos(a - (2·order+1)·π/4 - lag·π/2 + p(1/a²)/a).
//
// The multiples of π/4 are whole steps of an [angle], so they add no error.
func besselWave(order int, x Float, lag int) Float {
	w := x.Width
	a := Abs(x)
	inverse := Div(1, a)
	series := func(of, weight string, terms int) Float {
		return polynomial(Mul(inverse, inverse), fit.Minimax{
			Of: fit.At(of, "1/sqrt(x)"), Weight: fit.At(weight, "1/sqrt(x)"), Hi: 1 / (besselFar * besselFar), Terms: terms,
		})
	}

	p := series(fmt.Sprintf("x*remainder(atan2(y%d(x), j%[1]d(x))-x+%d*pi/4, 2*pi)", order, 2*order+1), "1/x", ByWidth(w, 3, 11))
	phase := reduceAngle(x).turnedBy(p, inverse)
	phase.steps = ISub(phase.steps, (2*order+1+2*lag)*angleSteps/4)
	cosine := phase.cos()

	// The rounding errors of the root join m: to first order, they are half of 1 - a·root²/c.
	c := fit.Value(w, "2/pi")
	root := Sqrt(Mul(inverse, c))
	product := twoProduct(a, root)
	residual := FMA(Neg(product.lo), root, FMA(Neg(product.hi), root, c))
	m := series(fmt.Sprintf("hypot(j%d(x), y%[1]d(x))*sqrt(x/%x)-1", order, c), "1", ByWidth(w, 4, 12))
	return FMA(root, cosine, Mul(Mul(root, FMA(residual, 0.5/c, m)), cosine))
}

// turnedBy adds the small product u·v to the angle. That keeps its absolute accuracy only, which suits an error in ULP of the amplitude.
func (a angle) turnedBy(u, v Float) angle {
	const step = math.Pi / angleSteps
	sum := FMA(u, v, a.r.hi)
	n := Nearest(sum, 1/step, 0)
	return angle{IAdd(a.steps, n.Index), wide{FMA(n.Value, -step, sum), a.r.lo}}
}
