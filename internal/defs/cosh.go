package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Cosh() *Function {
	return define(Function{
		Name: "Cosh", Family: ElementaryFamily, Device: "cosh", Doc: "the hyperbolic cosine of x",
		Body: unary(cosh), MaxULP: 1, Monotonic: FallingThenRising, Exact: "cosh(x)",
		Special: []string{"Cosh(±0) = 1", "Cosh(±Inf) = +Inf", "Cosh(NaN) = NaN"},
	})
}

// cosh takes E = e**|x|/2 in two words, by the method of [radix.exponential]. With Q = 1/(4·E.hi),
//
//	cosh x = E + 1/(4E) ≈ E.hi + (Q + E.lo·(1 - 4Q²)).
//
// As Q is at most 1/2 and E.lo is tiny, 1 - 2Q serves for the last factor.
//
// Error budget of Cosh, in ULP, near x = 0.67:
//
//	                                   float32  float64
//	the fit of the exponential, there     0.01     0.03
//	roundings in E                        0.08     0.09
//	rounding Q                            0.13     0.13
//	rounding the bracket                  0.13     0.13
//	the last rounding                     0.50     0.50
//	total                                 0.85     0.88
func cosh(x Float) Float {
	w := x.Width
	unusual := largeExponent(x)
	a := Rare(unusual, Min(Abs(x), expLimit(w)), Abs(x))

	n := Nearest(a, math.Log2E, expTableBits)
	r := baseE.remainder(a, n)
	t, epsilon := tabledPower(n, 0.5)
	u := FMA(r, baseE.expSlope(n, r), epsilon)
	power := n.Scale(t)
	e := fastTwoFMA(power, u, power)
	q := Div(0.25, e.hi)
	y := Add(e.hi, FMA(e.lo, FMA(q, -2, 1), q))

	// Beside a huge E, Q has no effect.
	return Rare(unusual, Select(IsNaN(x), NaN, Scale(FMA(t, u, t), n.Value)), y)
}
