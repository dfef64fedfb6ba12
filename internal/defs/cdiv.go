package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CDiv() *Function {
	return define(Function{
		Name: "CDiv", Family: ComplexFamily, Device: "cdiv", Doc: "the quotient x/y",
		Note: "The error is in ULP of the quotient's modulus. As in Annex G of C, the quotient has an infinite part " +
			"if x has one and y is finite, or if y alone is zero. It is zero if x is finite and y has an infinite part.",
		Body: complexBinary(cdiv), Tolerant: bodies(complexBinary(tolerantCDiv)), MaxULP: 4,
		Exact: "cdiv(xr, xi, yr, yi)", ErrorScale: "when(yr == 0 && yi == 0, nan, hypot(xr, xi) / hypot(yr, yi))",
		Special: []string{
			"CDiv(1-1i, 0+0i) = +Inf-Infi", "CDiv(0+0i, 0+0i) = NaN+NaNi", "CDiv(+Inf+NaNi, 2+3i) = +Inf-Infi",
			"CDiv(+Inf+Infi, 1+0i) = +Inf+Infi", "CDiv(1+1i, +Inf+NaNi) = 0+0i", "CDiv(+Inf+0i, +Inf+0i) = NaN+NaNi",
		},
	})
}

// cdiv is x·conj(y)/|y|². Where either of those is out of range, it is done again with operands near 1.
//
// Error budget of CDiv, in ULP, of the modulus:
//
//	                            float32  float64
//	two roundings in x·conj(y)     1.50     2.00
//	two roundings in |y|²          1.25     1.00
//	the division                   1.00     0.50
//	total                          3.75     3.50
func cdiv(x, y Complex) Complex {
	w := x.Re.Width
	z, numerator, divisor := plainQuotient(x, y)
	least := Pow2(w.MinExp() + 4)
	unusual := Outside(divisor, least, Inf).Or(Outside(Add(Abs(numerator.Re), Abs(numerator.Im)), least, Inf))

	_, ySize := sortedParts(y)
	xExponent, xInverse := binade(sizeOf(x))
	yExponent, yInverse := binade(ySize)
	// An infinite x keeps only its direction, where the quotient may have lost its infinity to NaN.
	redone, _, _ := plainQuotient(selectComplex(isFinite(x), times(x, xInverse), direction(x)), times(y, yInverse))
	redone = selectComplex(isFinite(x), scaled(redone, Sub(xExponent, yExponent)), times(redone, Inf))
	redone = selectComplex(Equal(ySize, 0), times(x, Copysign(Inf, y.Re)), redone)
	again := isFinite(x).And(unusual).Or(isInfinity(x).And(IsNaN(z.Re))).And(Less(ySize, Inf))

	// Min gives a NaN a sign that is known.
	zero := eachPart(numerator, func(v Float) Float { return Copysign(0, Min(v, 1)) })
	edge := selectComplex(isFinite(x).And(isInfinity(y)), zero, eachPart(z, Canonical))
	return rareComplex(unusual, rareComplex(again, eachPart(redone, Canonical), edge), z)
}

// tolerantCDiv is [cdiv], but takes no rare path for a NaN, or for an x that is zero.
func tolerantCDiv(x, y Complex) Complex {
	w := x.Re.Width
	z, numerator, divisor := plainQuotient(x, y)
	least, xSize := Pow2(w.MinExp()+4), largestNumber([]Float{x.Re, x.Im})
	tiny := Less(divisor, least).Or(Less(0, xSize).And(Less(Add(Abs(numerator.Re), Abs(numerator.Im)), least)))
	huge := Beyond(Max(Abs(y.Re), Max(Abs(y.Im), xSize)), Pow2(w.MaxExp()/2-2))
	return rareComplex(tiny.Or(huge), cdiv(x, y), eachPart(z, Canonical))
}

// plainQuotient rounds only the smaller square by itself, which keeps the error within the bound.
func plainQuotient(x, y Complex) (quotient, numerator Complex, divisor Float) {
	small, large := sortedParts(y)
	numerator, divisor = schoolbook(x, conj(y)), FMA(large, large, Mul(small, small))
	return eachPart(numerator, func(v Float) Float { return Div(v, divisor) }), numerator, divisor
}
