package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Cosh", Family: ElementaryFamily, Device: "cosh", Doc: "the hyperbolic cosine of x",
	Body: unary(cosh), MaxULP: 1, Exact: "cosh(x)",
	Special: []string{"Cosh(±0) = 1", "Cosh(±Inf) = +Inf", "Cosh(NaN) = NaN"},
})

// cosh is E + 1/(4E), for E = e**|x| / 2 in two words. With Q = 1/(4·E.hi), the low word counts
// with the weight 1 - 4Q², for which 1 - 2Q is near enough.
func cosh(x Float) Float {
	w := x.Width
	unusual := Beyond(x, ByWidth(w, 86.0, 707))
	a := Rare(unusual, Min(Abs(x), expLimit(w)), Abs(x))

	n := Nearest(a, math.Log2E, expTableBits)
	r := baseE.remainder(a, n)
	t, relativeError := tabledPower(n, 0.5)
	u := FMA(r, baseE.expSlope(n, r, expTerms(w)), relativeError)
	power := n.Scale(t)
	e := fastTwoFMA(power, u, power)
	q := Div(0.25, e.hi)
	y := Add(e.hi, FMA(e.lo, FMA(q, -2, 1), q))

	return Rare(unusual, Select(IsNaN(x), NaN, Scale(FMA(t, u, t), n.Value)), y)
}
