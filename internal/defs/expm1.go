package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Expm1() *Function {
	return define(Function{
		Name: "Expm1", Family: ElementaryFamily, Device: "expm1", Doc: "e**x - 1",
		Note: "It keeps its accuracy where x is near zero.",
		Body: unary(expm1), MaxULP: 1, Monotonic: Rising, Exact: "expm1(x)",
		Special: []string{"Expm1(±0) = ±0", "Expm1(+Inf) = +Inf", "Expm1(-Inf) = -1", "Expm1(NaN) = NaN"},
	})
}

// expm1 reduces x as [radix.exponential] does, but to x = log T + r, where T is the float nearest to 2**n.
// The table's error ε thus goes into r, which has two words, and T is exact:
//
//	e**x - 1 = (T - 1) + T·(r + r²·p(r)).
//
// T - 1 is kept exactly. Where the second term reaches the binade of the result, adding the two is exact.
//
// Error budget of Expm1, in ULP:
//
//	                          float32  float64
//	the fit of p                 0.01     0.01
//	evaluating r²·p(r)           0.03     0.03
//	rounding the second term     0.25     0.25
//	the last rounding            0.50     0.50
//	total                        0.79     0.79
func expm1(x Float) Float {
	w := x.Width
	normalUpTo := ByWidth(w, 87.0, 708) // within this, T is a normal number
	unusual := Beyond(x, normalUpTo)
	a := Rare(unusual, Clamp(x, -normalUpTo, expLimit(w)), x)

	n := Nearest(a, math.Log2E, expTableBits)
	t, epsilon := tabledPower(n, 1)
	ln2 := fit.Parts(w, "log(2)", 2)
	r := wide{FMA(n.Value, -ln2[0], a), FMA(n.Value, -ln2[1], epsilon)}
	radius, rounded := baseE.expRadius(n.Bits), r.rounded()
	p := polynomial(rounded, fit.Minimax{Of: "(expm1(x)-x)/(x*x)", Weight: "x", Lo: -radius, Hi: radius, Terms: ByWidth(w, 3, 6)})
	tail := FMA(Mul(rounded, rounded), p, r.lo)

	power := n.Scale(t)
	head := twoSum(power, x.Const(-1))
	y := Copysign(Add(head.hi, FMA(power, r.hi, FMA(power, tail, head.lo))), x)

	// Beside a huge T, the 1 has no effect.
	huge := Scale(FMA(t, Add(r.hi, tail), t), n.Value)
	return Rare(unusual, Select(Greater(x, 0), huge, Select(IsNaN(x), NaN, -1)), y)
}
