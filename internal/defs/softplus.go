package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Softplus() *Function {
	return define(Function{
		Name: "Softplus", Family: CompositeFamily, Doc: "Log(1+Exp(x)), a smooth form of Max(x, 0)",
		Note: "It does not overflow for a large x.",
		Body: unary(softplus), MaxULP: 2, Monotonic: Rising, Exact: "when(x > 0, x+log1p(exp(-x)), log1p(exp(x)))",
		Special: []string{"Softplus(+Inf) = +Inf", "Softplus(-Inf) = 0", "Softplus(NaN) = NaN"},
	})
}

// softplus takes an exponential E = e**-|x| that is at most 1, as
//
//	log(1 + e**x) = max(x, 0) + log(1 + E).
//
// Just above zero the first term rises in finer steps than the second falls, so the sum would not be monotonic.
// For float32, which must be, [softplusNearZero] serves there.
//
// Error budget of Softplus, in ULP, near x = -2 for float32, and just above zero for float64:
//
//	                       float32  float64
//	the fits                  0.37     0.04
//	evaluating E              0.08     0.03
//	rounding E                0.89     0.26
//	evaluating log(1 + E)     0.57     1.05
//	adding x                  0.00     0.50
//	total                     1.91     1.88
func softplus(x Float) Float {
	w := x.Width
	unusual := largeExponent(x)
	a := Neg(Rare(unusual, Min(Abs(x), math.Ceil(expLimit(w)*math.Ln2)), Abs(x)))
	fraction, n := baseE.unscaled(a)
	e := n.Scale(Rare(unusual, 0, fraction)) // as underflow is slow on Intel's cores

	var y Float
	if positive := Max(x, 0); w == W32 {
		const near = 1
		y = Select(Less(Abs(x), near), softplusNearZero(x, near), Add(positive, log1pOfSmall(e, math.Exp(-near))))
	} else {
		y = Add(positive, log1pOfFraction(e))
	}
	// In the unusual lanes E is so small that it is its own log1p.
	return Rare(unusual, Select(IsNaN(x), NaN, Select(Less(x, 0), scaleAnywhere(fraction, n), x)), y)
}

// log1pOfSmall returns log(1+e) = e + e²·q(e), for 0 < e ≤ most.
func log1pOfSmall(e Float, most float64) Float {
	q := polynomial(e, fit.Minimax{Of: "(log1p(x)-x)/(x*x)", Weight: "x", Hi: most, Terms: 6})
	return FMA(Mul(e, q), e, e)
}

// log1pOfFraction returns log(1+e), for 0 < e ≤ 1. With s = e/(2+e), that is 2·atanh(s) = 2s + s³·q(s²).
// As 2s = e - s·e, it is also
//
//	e - s·(e - s²·q(s²)),
//
// in which the rounding of s reaches only the smaller term.
func log1pOfFraction(e Float) Float {
	s := Div(e, Add(e, 2))
	square := FMA(s, s, 0x1p-100) // which changes no result, and keeps its powers from underflow
	q := polynomial(square, fit.Minimax{Of: "(2*atanh(sqrt(x))/sqrt(x)-2)/x", Weight: "x/2", Hi: 1.0 / 9, Terms: 10})
	return FMA(Neg(s), FMA(Neg(square), q, e), e)
}

// softplusNearZero returns log 2 + (x + x²·q(x²))/2, for |x| up to a limit. The even term is 2·log(cosh(x/2)).
func softplusNearZero(x Float, limit float64) Float {
	square := Mul(x, x)
	q := polynomial(square, fit.Minimax{Of: "2*log(cosh(sqrt(x)/2))/x", Weight: "x/2/log1p(exp(-sqrt(x)))", Lo: 0, Hi: limit * limit, Terms: 4})
	return FMA(FMA(square, q, x), 0.5, math.Ln2)
}
