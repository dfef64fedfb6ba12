package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CSqrt() *Function {
	return defineByParts(Function{
		Name: "CSqrt", Device: "csqrt", Doc: "the square root of x, in the right half-plane", Exact: "csqrt(xr, xi)", OftenAt: []float64{0, 0},
		Special: []string{
			"CSqrt(-4±0i) = +0±2i", "CSqrt(-0±0i) = +0±0i", "CSqrt(NaN±Infi) = +Inf±Infi",
			"CSqrt(-Inf±1i) = +0±Infi", "CSqrt(+Inf±1i) = +Inf±0i", "CSqrt(+Inf+NaNi) = +Inf+NaNi",
		},
	}, csqrt)
}

// csqrt finds the part of larger magnitude by a formula in which nothing cancels, and the other by a division:
//
//	large = √((|z| + |x|)/2),  small = |y|/(2·large).
//
// The root of z = x + iy is large ± i·small for x ≥ 0, and small ± i·large otherwise, with the sign of y.
// Where |z|² is out of range, z is first scaled by an even power of two.
//
// Error budget of CSqrt, in ULP, of the smaller part:
//
//	                          float32  float64
//	roundings in |z|             1.00     1.00
//	rounding |z| + |x|           0.50     0.50
//	rounding the larger part     1.00     1.00
//	the last rounding            0.50     0.50
//	total                        3.00     3.00
func csqrt(z Complex) Complex {
	exponents := z.Re.Width.MaxExp() + 1
	limit, shift := Pow2(exponents*5/8), exponents*3/4
	square, y := squaredModulus(z), Abs(z.Im)
	unusual := Outside(square, 1/limit, limit)
	arranged := func(large, small Float) Complex {
		left := Less(z.Re, 0)
		return Complex{Re: Select(left, small, large), Im: Copysign(Select(left, large, small), z.Im)}
	}
	large := largerRootPart(z)
	usual := []Float{large, Div(y, Add(large, large))}

	towardOne := func(k int) Float { return Select(Less(square, 1), Pow2(k), Pow2(-k)) }
	large = Mul(largerRootPart(times(z, towardOne(shift))), towardOne(-shift/2))
	parts := RareAll(unusual.And(isFinite(z)), []Float{large, Select(Equal(y, 0), 0, Div(y, Add(large, large)))}, usual)
	edge := arranged(Select(isInfinity(z), Inf, parts[0]), Select(IsInf(z.Im), Inf, parts[1]))
	return rareComplex(unusual, eachPart(edge, Canonical), arranged(usual[0], usual[1]))
}

// largerRootPart returns √((|z| + |x|)/2).
func largerRootPart(z Complex) Float { return Sqrt(Mul(Add(Sqrt(squaredModulus(z)), Abs(z.Re)), 0.5)) }
