package defs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Exp", Family: CoreFamily, Device: "exp", Doc: "e**x, the base-e exponential of x",
	Body: unary(exp), MaxULP: 1, Exact: "exp(x)",
	Special: []string{"Exp(±0) = 1", "Exp(+Inf) = +Inf", "Exp(-Inf) = 0", "Exp(NaN) = NaN"},
	Typical: []Range{{Lo: -80, Hi: 80}},
	Hard:    func(r *rand.Rand, w Width) []float64 { return []float64{hardExponent(r, w) * math.Ln2} },
})

// exp takes x = n·ln2 + r, with n a multiple of 1/16, so that
//
//	e**x = 2**n · (1 + r·q(r)),  |r| ≤ ln2/32.
func exp(x Float) Float {
	w := x.Width
	unusual := Beyond(x, ByWidth(w, 87.0, 708))
	a := Rare(unusual, Clamp(x, -expLimit(w), expLimit(w)), x)

	n := Nearest(a, math.Log2E, expTableBits)
	ln2 := fit.Parts(w, "log(2)", 2)
	r := FMA(n.Value, -ln2[1], FMA(n.Value, -ln2[0], a))
	q := polynomial(r, fit.Minimax{Of: "expm1(x)/x", Weight: "x", Lo: -0.0217, Hi: 0.0217, Terms: ByWidth(w, 3, 6)})
	y := expFraction(n, r, q)

	return Rare(unusual, Select(IsNaN(x), NaN, scaleAnywhere(y, n)), n.Scale(y))
}
