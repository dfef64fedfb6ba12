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
// Error budget of Softplus, in ULP, where E is just above a power of two and the result just below:
//
//	                                    float32  float64
//	E, before its last rounding            0.42     0.20
//	rounding E                             1.00     1.00
//	evaluating log(1 + E) - E              0.07     0.20
//	the last rounding                      0.50     0.50
//	total                                  1.99     1.90
func softplus(x Float) Float {
	w := x.Width
	unusual := largeExponent(x)
	a := Neg(Rare(unusual, Min(Abs(x), math.Ceil(expLimit(w)*math.Ln2)), Abs(x)))
	fraction, n := baseE.unscaled(a)
	e := n.Scale(fraction)

	// In the unusual lanes E is so small that it is its own log1p.
	positive := Max(x, 0)
	extreme := Select(IsNaN(x), NaN, Select(Less(x, 0), scaleAnywhere(fraction, n), x))
	if w == W64 {
		return Rare(unusual, extreme, Add(positive, log1pOfFraction(e, 1, 10)))
	}
	const near = 1
	far := Add(positive, log1pOfFraction(e, math.Exp(-near), 3))
	return Rare(unusual, extreme, Select(Less(Abs(x), near), softplusNearZero(x, near), far))
}

// log1pOfFraction returns log(1+e), for 0 < e ≤ most ≤ 1. With s = e/(2+e), that is 2·atanh(s) = 2s + s³·q(s²).
// As 2s = e - s·e, it is also
//
//	e - s·(e - s²·q(s²)),
//
// in which the rounding of s reaches only the smaller term.
func log1pOfFraction(e Float, most float64, terms int) Float {
	w := e.Width
	s := Div(e, Add(e, 2))
	// This much changes no result, and keeps the square from underflow, which is slow on Intel's cores.
	square := FMA(s, s, w.MinNormal())
	largest := most / (2 + most)
	q := polynomial(square, fit.Minimax{Of: "(2*atanh(sqrt(x))/sqrt(x)-2)/x", Weight: "x/2", Lo: 0, Hi: largest * largest, Terms: terms})
	return FMA(Neg(s), FMA(Neg(square), q, e), e)
}

// softplusNearZero returns log 2 + x/2 + x²·q(x²), for |x| up to a limit. The last term is log(cosh(x/2)).
func softplusNearZero(x Float, limit float64) Float {
	square := Mul(x, x)
	q := polynomial(square, fit.Minimax{Of: "log(cosh(sqrt(x)/2))/x", Weight: "x/log1p(exp(-sqrt(x)))", Lo: 0, Hi: limit * limit, Terms: 4})
	return Add(FMA(square, q, Mul(x, 0.5)), math.Ln2)
}
