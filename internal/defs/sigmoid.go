package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Sigmoid() *Function {
	return define(Function{
		Name: "Sigmoid", Family: CompositeFamily, Doc: "1/(1+Exp(-x)), the logistic function of x",
		Body: unary(sigmoid), MaxULP: 2, Limit: 1, Monotonic: Rising, Exact: "1/(1+exp(-x))",
		Special: []string{"Sigmoid(±0) = 0.5", "Sigmoid(+Inf) = 1", "Sigmoid(-Inf) = 0", "Sigmoid(NaN) = NaN"},
	})
}

func (Catalog) SiLU() *Function {
	return define(Function{
		Name: "SiLU", Family: CompositeFamily, Doc: "x * Sigmoid(x), which is also called swish",
		Body: unary(silu), MaxULP: 3, Monotonic: RisingAboveZero, TieBreak: tiesUpward, Exact: "when(x == -inf, -0, x/(1+exp(-x)))",
		Special: []string{"SiLU(±0) = ±0", "SiLU(+Inf) = +Inf", "SiLU(-Inf) = -0", "SiLU(NaN) = NaN"},
	})
}

// sigmoid takes c/(c + c·e**-x), for c = 4/3. With c = 1 it would be off by 2.5 ULP.
//
// A rounding of the denominator costs most where that is just above a power of two, and the quotient just below one.
// With c = 1 the two happen together. With 4/3 they do not, and a rounding costs at most 3/4 of a last place.
// Besides, the bits of 4/3 alternate, so adding it to a number from 4 on errs by at most 3/8 of the sum's last place, not 1/2.
//
// Error budget of Sigmoid, in ULP, for x < 0 and a result just below a power of two:
//
//	                             float32  float64
//	the fit, and terms left out     0.03     0.03
//	evaluating the exponential      0.09     0.12
//	rounding it                     0.75     0.75
//	adding c                        0.57     0.57
//	the last rounding               0.50     0.50
//	total                           1.94     1.97
func sigmoid(x Float) Float {
	w := x.Width
	c := w.Round(4.0 / 3)
	return logistic(x, x.Const(c), c, ByWidth(w, 4, 8))
}

// silu takes x/(1 + e**-x) as it stands, which its wider bound allows.
//
// Error budget of SiLU, in ULP, where e**-x is just too large for 1 to be added exactly:
//
//	                             float32  float64
//	the fit, and terms left out     0.44     0.03
//	evaluating the exponential      0.09     0.12
//	rounding it                     0.96     1.00
//	adding 1                        0.96     1.00
//	the last rounding               0.50     0.50
//	total                           2.95     2.65
func silu(x Float) Float {
	w := x.Width
	return logistic(x, Rare(largeExponent(x), Max(x, -logisticLimit(w)), x), 1, ByWidth(w, 3, 8))
}

// logisticLimit is a magnitude of x beyond which x·e**-|x| rounds to zero.
func logisticLimit(w Width) float64 { return ByWidth(w, 110.0, 755) }

// logistic returns numerator/(c + c·e**-x). The exponential is that of [radix.exponential], with a q of so many terms.
// Its table holds the factor c too, and in both widths fits in one AVX2 register.
//
// Far below zero the exponential would overflow, though the quotient is still a subnormal number, or for SiLU a normal one.
// There it is scaled down, which leaves it so large that the c beside it does not count, and the quotient is scaled likewise.
func logistic(x, numerator Float, c float64, terms int) Float {
	const saturated = 64 // from where 1 + e**-x rounds to 1
	w, unusual := x.Width, largeExponent(x)
	a := Rare(unusual, Clamp(x, -logisticLimit(w), saturated), x)
	n := Nearest(a, -math.Log2E, ByWidth(w, 3, 2))
	r := baseE.remainder(Neg(a), n)

	entries := 1 << n.Bits
	entry := fmt.Sprintf("%x*exp2(j/%d)", c, entries)
	t := Lookup(fit.Table(w, entry, entries), n.Index)
	epsilon := Lookup(fit.Table(w, fmt.Sprintf("%s/stored(%[1]s)-1", entry), entries), n.Index)
	bracket := FMA(r, shortPolynomial(r, baseE.expSlopeFit(terms, n)), epsilon)

	scale := Select(Less(x, 0), Pow2(-2*int(w)), 1)
	power := n.Scale(Rare(unusual, Mul(t, scale), t))
	y := Div(numerator, Add(c, FMA(power, bracket, power)))
	// A result that is sure to be zero is made by a product with zero, as underflow is slow on Intel's cores.
	vanishes := Less(x, -logisticLimit(w))
	return Rare(unusual, Select(IsNaN(x), NaN, Mul(y, Select(vanishes, 0, scale))), y)
}
