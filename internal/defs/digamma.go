package defs

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func (Catalog) Digamma() *Function {
	return define(Function{
		Name: "Digamma", Family: CompositeFamily, Doc: "the derivative of Lgamma at x",
		Note: "For x < 0, the error is in ULP of the larger of the result and 1.",
		Body: unary(digamma), MaxULP: 3, Monotonic: RisingAboveZero, Exact: "digamma(x)", ErrorScale: "x < 0",
		Special: []string{
			"Digamma(+0) = -Inf", "Digamma(-0) = +Inf", "Digamma(x) = NaN for whole x < 0",
			"Digamma(+Inf) = +Inf", "Digamma(-Inf) = NaN", "Digamma(NaN) = NaN",
		},
	})
}

// digammaZero is the formula of the one positive zero of ψ, about 1.46.
const digammaZero = "digammazero(1.5)"

// digamma returns ψ(x), on the pieces of [gamma]. To keep a small relative error, it takes out
// the zero z as well as the pole at 0. For a = |x| and a fitted curve s, ψ(a) is
//
//	(a - z)/a · s(a)   up to the last piece, which starts at 7 (float64: 6.5),
//	log a + s(a)       from there on.
//
// A negative x is reflected, by ψ(x) = ψ(a) + 1/a - π·cot(πx). Those terms may cancel, so all are double words.
//
// Error budget of Digamma, in ULP, near a negative zero, where the terms cancel:
//
//	                          float32  float64
//	the fits, there              0.13     0.19
//	evaluating s                 0.09     0.07
//	evaluating the cotangent     0.61     0.59
//	adding the low words         0.13     0.13
//	the last rounding            0.50     0.50
//	total                        1.46     1.48
func digamma(x Float) Float {
	w := x.Width
	unusual := Outside(x, gammaTiny(w), Pow2(w.MaxExp()))
	a := Abs(x)
	p := gammaPartition(a)
	zeroWords := fit.Parts(W64, digammaZero, 2) // so that the fits need not solve for it at every point
	s := p.curve(ByWidth(w, 5, 12), func(_, hi float64) target {
		if hi == Inf {
			return absolutely("digamma(x)-log(x)")
		}
		return relatively(fmt.Sprintf("x*digamma(x)/(x-%x-(%x))", zeroWords[0], zeroWords[1]))
	}).normalized()

	zero := wideConst(x, digammaZero)
	distance := twoSum(a, Neg(zero.hi))
	distance = fastTwoSum(distance.hi, Sub(distance.lo, zero.lo))
	reciprocal := wideReciprocal(a)
	log := logMinus(x, x.Const(0))
	sum := fastTwoSum(log.hi, s.hi)
	psi := selectWide(p.inLast(), wide{sum.hi, Add(sum.lo, Add(log.lo, s.lo))}, distance.mul(reciprocal).mul(s))
	y := psi.rounded()

	reflected := psi.add(reciprocal).add(piCotPi(x).neg()).rounded()
	// Beside the pole, ψ(x) = -1/x - 0.577... is the first term alone.
	special := Select(LessEq(a, gammaTiny(w)), Div(-1, x), Select(Greater(x, 0), Select(Equal(x, Inf), Inf, y), NaN))
	return Rare(unusual, Rare(gammaReflects(x), reflected, special), y)
}

// wideReciprocal returns 1/x in two words.
func wideReciprocal(x Float) wide {
	hi := Div(1, x)
	return wide{hi, Mul(FMA(Neg(hi), x, 1), hi)}
}

// piCotPi returns π·cot(πx) in two words, for an x that is not whole. With f = x less the nearest whole number, that is
//
//	1/f + c·f + f³·p(f²),  c ≈ -π²/3.
//
// The last term is below 0.36, so its roundings are small beside a last place of 1.
func piCotPi(x Float) wide {
	f := Sub(x, Round(x, num.ToNearestEven))
	square, c := Mul(f, f), wideConst(x, "-pi*pi/3")
	p := polynomial(square, fit.Minimax{
		Of: "((pi/tanpi(sqrt(x))-1/sqrt(x))/sqrt(x)+pi*pi/3)/x", Weight: "x*sqrt(x)/2", Hi: 0.25, Terms: ByWidth(x.Width, 6, 14),
	})
	linear := c.times(f)
	return wideReciprocal(f).add(wide{linear.hi, FMA(Mul(square, f), p, linear.lo)})
}
