package defs

import (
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

// sigmoid divides by 1 + e**-x, which it rounds only once. Rounding the exponential first would cost too much.
// With the T and p of [logistic], that denominator is
//
//	(T + 1) + T·p.
//
// The bracket is exact unless one term is too small to show beside the other. It is then carried as a low word.
//
// Error budget of Sigmoid, in ULP, where the denominator is just above a power of two:
//
//	                             float32  float64
//	the fit, and rounding p         0.10     0.10
//	rounding the denominator        1.00     1.00
//	the last rounding               0.50     0.50
//	total                           1.60     1.60
func sigmoid(x Float) Float {
	l := newLogistic(x)
	sum := fastTwoSum(l.power, x.Const(1))
	return l.quotient(x.Const(1), Add(sum.hi, FMA(l.power, l.p, sum.lo)))
}

// silu divides x by the denominator of [sigmoid]. Its wider bound lets it do without the low word.
//
// Error budget of SiLU, in ULP, where T is the least power of two to which 1 cannot be added:
//
//	                             float32  float64
//	the fit, and rounding p         0.20     0.20
//	rounding T + 1                  1.00     1.00
//	rounding the denominator        1.00     1.00
//	the last rounding               0.50     0.50
//	total                           2.70     2.70
func silu(x Float) Float {
	l := newLogistic(x)
	return l.quotient(Rare(l.unusual, Max(x, -logisticLimit(x.Width)), x), FMA(l.power, l.p, Add(l.power, 1)))
}

// A logistic has e**-x = T·(1+p), for a power of two T. As in [radix.exponential] with N = 1, it takes
//
//	-x = k·log 2 + r,  T = 2**k,  p = r + r²·q(r).
//
// Far below zero T would overflow, though the quotient is still a subnormal number, or for SiLU a normal one.
// There T is scaled down, which leaves it so large that the 1 beside it does not count, and the quotient is scaled likewise.
type logistic struct {
	x        Float
	power, p Float
	unusual  Mask
	scale    Float // of T, in the unusual lanes
}

// logisticLimit is a magnitude of x beyond which x·e**-|x| rounds to zero.
func logisticLimit(w Width) float64 { return ByWidth(w, 110.0, 755) }

func newLogistic(x Float) logistic {
	w := x.Width
	l := logistic{x: x, unusual: largeExponent(x), scale: Select(Less(x, 0), Pow2(-2*int(w)), 1)}
	const saturated = 64 // from where 1 + e**-x rounds to 1
	a := Rare(l.unusual, Clamp(x, -logisticLimit(w), saturated), x)

	k := Nearest(a, -math.Log2E, 0)
	r := baseE.remainder(Neg(a), k)
	radius := baseE.expRadius(0)
	q := polynomial(r, fit.Minimax{Of: "(expm1(x)-x)/(x*x)", Weight: "x*x/exp(x)", Lo: -radius, Hi: radius, Terms: ByWidth(w, 5, 10)})
	l.power, l.p = k.Scale(Rare(l.unusual, l.scale, x.Const(1))), FMA(Mul(r, r), q, r)
	return l
}

// quotient returns the result, for a denominator that was made of T. One that is
// sure to be zero is made by a product with zero, as underflow is slow on Intel's cores.
func (l logistic) quotient(numerator, denominator Float) Float {
	y := Div(numerator, denominator)
	scale := Select(Less(l.x, -logisticLimit(y.Width)), 0, l.scale)
	return Rare(l.unusual, Select(IsNaN(l.x), NaN, Mul(y, scale)), y)
}
