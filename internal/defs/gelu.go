package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) GELU() *Function {
	return define(Function{
		Name: "GELU", Family: CompositeFamily, Doc: "x * NormCDF(x), the Gaussian error linear unit",
		Note: "This is the exact function, and not the approximation by Tanh.",
		Body: unary(gelu), MaxULP: 3, Monotonic: RisingAboveZero, TieBreak: tiesUpward, Exact: "when(x == -inf, -0, x*erfc(-x/sqrt(2))/2)",
		Special: []string{"GELU(±0) = ±0", "GELU(+Inf) = +Inf", "GELU(-Inf) = -0", "GELU(NaN) = NaN"},
	})
}

// gelu takes the tail Φ(-a) for a = |x| as [gaussianTail] does, and then needs one rounding on either side of zero:
//
//	x·Φ(x) = max(x, -0) - a·Φ(-a).
//
// Far out the tail is subnormal before the product is. There it is multiplied by a before it is scaled.
//
// Error budget of GELU, in ULP, where the tail is just above a power of two and the result just below:
//
//	                                       float32  float64
//	the tail, before its last rounding        0.90     1.40
//	rounding the tail                         1.00     1.00
//	the last rounding                         0.50     0.50
//	total                                     2.40     2.90
func gelu(x Float) Float {
	w := x.Width
	normalUpTo := ByWidth(w, 12.0, 36) // where the tail is still a normal number
	vanishes := ByWidth(w, 14.4, 38.6) // where the product rounds to zero
	unusual := Beyond(x, normalUpTo)
	a := Rare(unusual, Min(Abs(x), vanishes), Abs(x))
	fraction, n := gaussianFraction(a, vanishes+0.01, 0.5, 1)

	// A result that is sure to be zero is made from zero, as underflow is slow on Intel's cores.
	farBelow := Scale(Mul(Neg(a), Select(Less(Abs(x), vanishes).And(Less(x, 0)), fraction, 0)), n.Value)
	extreme := Select(IsNaN(x), NaN, Select(Less(x, 0), farBelow, x))
	return Rare(unusual, extreme, FMA(Neg(a), n.Scale(fraction), Max(NegZero, x)))
}
