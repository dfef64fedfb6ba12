package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CMul() *Function {
	return define(Function{
		Name: "CMul", Family: ComplexFamily, Doc: "the product x*y",
		Note: "The error is in ULP of the product's modulus. As in Annex G of C, an operand with an infinite " +
			"part gives a product with one, unless the other operand is zero or has only NaN and zero parts.",
		Body: complexBinary(cmul), Tolerant: bodies(complexBinary(tolerantCMul)),
		MaxULP: 4, Exact: "xr*yr - xi*yi, xr*yi + xi*yr", ErrorScale: "hypot(xr, xi) * hypot(yr, yi)",
		Special: []string{"CMul(+Inf+NaNi, 2+3i) = +Inf+Infi", "CMul(+Inf+Infi, 1+0i) = +Inf+Infi", "CMul(+Inf+0i, 0+0i) = NaN+NaNi"},
	})
}

// cmul is the schoolbook product, with one product of each part rounded and the other in an FMA.
// Where the result is not finite, it may be done again with other operands.
//
// Error budget of CMul, in ULP, of the modulus:
//
//	                      float32  float64
//	rounding one product     0.50     0.50
//	the last rounding        0.50     0.50
//	total                    1.00     1.00
func cmul(x, y Complex) Complex {
	z := schoolbook(x, y)
	unusual := Beyond(Add(z.Re, z.Im), Inf)
	largest := largestOf(x.Re, x.Im, y.Re, y.Im)
	finite := Less(largest, Inf)

	// Finite operands are scaled so that nothing overflows on the way.
	half := x.Re.Width.MaxExp()/2 + 2
	down, up := Pow2(-half), Pow2(half)
	rescaled := times(times(schoolbook(times(x, down), times(y, down)), up), up)

	// An infinite operand keeps only its direction, where the product may have lost its infinity to NaN.
	recovered := times(schoolbook(direction(x), direction(y)), Inf)

	again := finite.Or(IsNaN(z.Re)).And(Less(Pow2(half-4), largest))
	redone := eachPart(selectComplex(finite, rescaled, recovered), Canonical)
	return rareComplex(unusual, rareComplex(again, redone, eachPart(z, Canonical)), z)
}

// tolerantCMul is [cmul], for which NaNs are ordinary. Only a huge operand can need more than the schoolbook.
func tolerantCMul(x, y Complex) Complex {
	huge := Beyond(largestNumber([]Float{x.Re, x.Im, y.Re, y.Im}), Pow2(x.Re.Width.MaxExp()/2-2))
	return rareComplex(huge, cmul(x, y), eachPart(schoolbook(x, y), Canonical))
}

func schoolbook(x, y Complex) Complex {
	return Complex{Re: FMA(x.Re, y.Re, Neg(Mul(x.Im, y.Im))), Im: FMA(x.Re, y.Im, Mul(x.Im, y.Re))}
}

// direction makes each infinite part of z a signed 1, and a zero of each NaN or part beside an infinity.
func direction(z Complex) Complex {
	return eachPart(z, func(v Float) Float {
		return Select(isInfinity(z).Or(IsNaN(v)), Copysign(Select(IsInf(v), 1, 0), v), v)
	})
}
