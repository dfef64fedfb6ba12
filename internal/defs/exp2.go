package defs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Exp2", Family: CoreFamily, Device: "exp2", Doc: "2**x, the base-2 exponential of x",
	Body: unary(exp2), MaxULP: 1, KeepsExact: true, Exact: "exp2(x)",
	Special: []string{"Exp2(±0) = 1", "Exp2(+Inf) = +Inf", "Exp2(-Inf) = 0", "Exp2(NaN) = NaN"},
	Typical: []Range{{Lo: -120, Hi: 120}},
	Hard: func(r *rand.Rand, w Width) []float64 {
		x := hardExponent(r, w)
		return []float64{oneOf(r, x, math.Round(x))}
	},
})

// exp2 takes x = n + r exactly, with n a multiple of 1/16.
func exp2(x Float) Float {
	w := x.Width
	unusual := Beyond(x, float64(-w.MinExp()))
	a := Rare(unusual, Clamp(x, -expLimit(w), expLimit(w)), x)

	n := Nearest(a, 1, expTableBits)
	y := exp2Fraction(n, Sub(a, n.Value))

	return Rare(unusual, Select(IsNaN(x), NaN, scaleAnywhere(y, n)), n.Scale(y))
}

// exp2Fraction returns 2**(frac(n) + r), for |r| ≤ 1/32.
func exp2Fraction(n Step, r Float) Float {
	q := fit.Minimax{Of: "(exp2(x)-1)/x", Weight: "x", Lo: -0.0313, Hi: 0.0313, Terms: ByWidth(r.Width, 3, 6)}
	return expFraction(n, r, polynomial(r, q))
}
