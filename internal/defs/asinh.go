package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Asinh() *Function {
	return define(Function{
		Name: "Asinh", Family: ElementaryFamily, Device: "asinh", Doc: "the inverse hyperbolic sine of x",
		Body: unary(asinh), MaxULP: 1, Monotonic: Rising, Exact: "asinh(x)", OftenAt: []float64{0},
		Special: []string{"Asinh(±0) = ±0", "Asinh(±Inf) = ±Inf", "Asinh(NaN) = NaN"},
	})
}

func (Catalog) Acosh() *Function {
	return define(Function{
		Name: "Acosh", Family: ElementaryFamily, Device: "acosh", Doc: "the inverse hyperbolic cosine of x",
		Body: unary(acosh), MaxULP: 1, Monotonic: Rising, Exact: "acosh(x)", OftenAt: []float64{1},
		Special: []string{"Acosh(1) = 0", "Acosh(+Inf) = +Inf", "Acosh(x) = NaN for x < 1", "Acosh(NaN) = NaN"},
	})
}

func (Catalog) Atanh() *Function {
	return define(Function{
		Name: "Atanh", Family: ElementaryFamily, Device: "atanh", Doc: "the inverse hyperbolic tangent of x",
		Body: unary(atanh), MaxULP: 1, Monotonic: Rising, Exact: "atanh(x)",
		Special: []string{"Atanh(±0) = ±0", "Atanh(±1) = ±Inf", "Atanh(x) = NaN for |x| > 1", "Atanh(NaN) = NaN"},
	})
}

// squareLimit is a magnitude below which squares cannot overflow.
func squareLimit(w Width) float64 { return Pow2(w.MaxExp() / 2) }

// asinh takes the logarithm of a double word, a [logOperand]. For a = |x|,
//
//	asinh a = log(a + √(a²+1)),
//
// or log 2a where a² would overflow. The low word holds the error of the sum, and a step of Newton's method for the root.
//
// Error budget of Asinh, in ULP:
//
//	                                             float32  float64
//	the fit in the logarithm, there                 0.01     0.08
//	roundings in the low word and the curvature     0.04     0.04
//	rounding the sum of the small terms             0.25     0.25
//	the last rounding                               0.50     0.50
//	total                                           0.80     0.87
//	where a is about half a last place of 1         1.00     1.00
func asinh(x Float) Float {
	w, a := x.Width, Abs(x)
	root, residual := rootOfSquarePlus(a, x.Const(1))
	halfInverse := halfReciprocalNearOne(root)
	u := fastTwoSum(root, a)
	u.lo = FMA(residual, halfInverse, u.lo)

	unusual := Beyond(x, squareLimit(w))
	y := Copysign(logOperand{wide: u}.orHuge(unusual, a, 1).log(), x)
	return Rare(unusual, Select(IsFinite(x), y, Canonical(x)), y)
}

// acosh is as [asinh]. With t = x - 1, which is exact where it matters,
//
//	acosh x = log(x + √(t² + 2t)),
//
// or log 2x where t² would overflow.
//
// Error budget of Acosh, in ULP, near x = 1.001:
//
//	                                             float32  float64
//	the fit in the logarithm, there                 0.01     0.08
//	roundings in the low word and the curvature     0.06     0.04
//	rounding the sum of the small terms             0.25     0.25
//	the last rounding                               0.50     0.50
//	total                                           0.82     0.87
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

// atanh takes the logarithm of a double word, a [logOperand]. For a = |x|,
//
//	atanh a = ½·log(1 + 2a/(1-a)).
//
// The low word is the remainder of the division, over the divisor.
//
// Error budget of Atanh, in ULP:
//
//	                                             float32  float64
//	the fit in the logarithm                        0.01     0.20
//	roundings in the low word and the curvature     0.03     0.03
//	rounding the sum of the small terms             0.25     0.25
//	the last rounding                               0.50     0.50
//	total                                           0.79     0.98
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
