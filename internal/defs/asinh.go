package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Asinh", Family: ElementaryFamily, Device: "asinh", Doc: "the inverse hyperbolic sine of x",
	Body: unary(asinh), MaxULP: 1, Exact: "asinh(x)",
	Special: []string{"Asinh(±0) = ±0", "Asinh(±Inf) = ±Inf", "Asinh(NaN) = NaN"},
})

var _ = define(Function{
	Name: "Acosh", Family: ElementaryFamily, Device: "acosh", Doc: "the inverse hyperbolic cosine of x",
	Body: unary(acosh), MaxULP: 1, Exact: "acosh(x)",
	Special: []string{"Acosh(1) = 0", "Acosh(+Inf) = +Inf", "Acosh(x) = NaN for x < 1", "Acosh(NaN) = NaN"},
})

var _ = define(Function{
	Name: "Atanh", Family: ElementaryFamily, Device: "atanh", Doc: "the inverse hyperbolic tangent of x",
	Body: unary(atanh), MaxULP: 1, Exact: "atanh(x)",
	Special: []string{"Atanh(±0) = ±0", "Atanh(±1) = ±Inf", "Atanh(x) = NaN for |x| > 1", "Atanh(NaN) = NaN"},
})

// squareLimit is a magnitude below which squares cannot overflow.
func squareLimit(w Width) float64 { return Pow2(w.MaxExp() / 2) }

// asinh is log(a + √(a²+1)) for a = |x|, and log 2a where a is huge.
func asinh(x Float) Float {
	w, a := x.Width, Abs(x)
	root, residual := rootOfSquarePlus(a, x.Const(1))
	// This estimate of 1/(2·root) is exact at 1, where the result is small and needs it to be.
	halfInverse := FromBits(ISub(w.Bits(1)+w.Bits(0.5), Bits(root)))
	u := fastTwoSum(root, a)
	u.lo = FMA(residual, halfInverse, u.lo)

	unusual := Beyond(x, squareLimit(w))
	y := Copysign(logOperand{wide: u}.orHuge(unusual, a, 1).log(), x)
	return Rare(unusual, Select(IsFinite(x), y, Canonical(x)), y)
}

// acosh is log(x + √(t²+2t)) for t = x-1, and log 2x where x is huge.
func acosh(x Float) Float {
	t := Sub(x, 1)
	root, residual := rootOfSquarePlus(t, Add(t, t))
	u := fastTwoSum(x, root)
	u.lo = FMA(residual, roughHalfReciprocal(root), u.lo)

	unusual := Outside(x, 1, squareLimit(x.Width))
	y := logOperand{wide: u}.orHuge(unusual, x, 1).log()
	return Rare(unusual, Select(GreaterEq(x, 1), Select(Less(x, Inf), y, Inf), NaN), y)
}

// rootOfSquarePlus returns √(a²+b), and by how much its square falls short, to within a rounding of a².
func rootOfSquarePlus(a, b Float) (root, residual Float) {
	root = Sqrt(FMA(a, a, b))
	return root, FMA(a, a, FMA(Neg(root), root, b))
}

// atanh is ½·log(1 + 2a/(1-a)) for a = |x|.
func atanh(x Float) Float {
	a := Abs(x)
	twice, divisor := Add(a, a), fastTwoSum(x.Const(1), Neg(a))
	inverse := Div(1, divisor.hi)
	sum := FMA(twice, inverse, 1)
	quotient := Sub(sum, 1)
	remainder := FMA(Neg(quotient), divisor.lo, FMA(Neg(quotient), divisor.hi, twice))
	half := Mul(logOperand{wide: wide{sum, Mul(remainder, inverse)}}.log(), 0.5)

	// For a tiny a, the roundings of the low word would show, and atanh a rounds to a.
	y := Copysign(Select(Less(a, Pow2(-x.Width.FractionBits()/2-2)), a, half), x)
	return Rare(Beyond(x, 1), Select(Equal(a, 1), Copysign(Inf, x), NaN), y)
}
