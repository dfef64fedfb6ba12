package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Expm1", Family: ElementaryFamily, Device: "expm1", Doc: "e**x - 1",
	Note: "It keeps its accuracy where x is near zero.",
	Body: unary(expm1), MaxULP: 1, Exact: "expm1(x)",
	Special: []string{"Expm1(±0) = ±0", "Expm1(+Inf) = +Inf", "Expm1(-Inf) = -1", "Expm1(NaN) = NaN"},
})

// expm1 takes x = log T + r, where T is the float nearest to 2**n, so that
//
//	e**x - 1 = (T - 1) + T·(r + r²·p(r)).
//
// Where the two terms cancel, their sum is exact.
func expm1(x Float) Float {
	w := x.Width
	unusual := Beyond(x, ByWidth(w, 87.0, 708))
	a := Rare(unusual, Clamp(x, -ByWidth(w, 87.0, 708), expLimit(w)), x)

	n := Nearest(a, math.Log2E, expTableBits)
	t, relativeError := tabledPower(n, 1)
	ln2 := fit.Parts(w, "log(2)", 2)
	r := wide{FMA(n.Value, -ln2[0], a), FMA(n.Value, -ln2[1], relativeError)}
	radius, rounded := baseE.expRadius(n.Bits), r.rounded()
	p := polynomial(rounded, fit.Minimax{Of: "(expm1(x)-x)/(x*x)", Weight: "x", Lo: -radius, Hi: radius, Terms: ByWidth(w, 3, 6)})
	tail := FMA(Mul(rounded, rounded), p, r.lo)

	power := n.Scale(t)
	head := twoSum(power, x.Const(-1))
	y := Copysign(Add(head.hi, FMA(power, r.hi, FMA(power, tail, head.lo))), x)

	huge := Scale(FMA(t, Add(r.hi, tail), t), n.Value)
	return Rare(unusual, Select(Greater(x, 0), huge, Select(IsNaN(x), NaN, -1)), y)
}
