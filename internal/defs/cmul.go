package defs

import (
	"math/rand/v2"

	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "CMul", Family: ComplexFamily, Doc: "the product x*y",
	Note: "The error is in ULP of the product's modulus. As in Annex G of C, an operand with an infinite " +
		"part gives a product with one, unless the other operand is zero or has only NaN and zero parts.",
	Body:   func(c *Call) { c.SetComplex("dst", cmul(c.Complex("x"), c.Complex("y"))) },
	MaxULP: 4, Exact: "xr*yr - xi*yi, xr*yi + xi*yr", ErrorScale: "hypot(xr, xi) * hypot(yr, yi)",
	Special: []string{"CMul(+Inf+NaNi, 2+3i) = +Inf+Infi", "CMul(+Inf+Infi, 1+0i) = +Inf+Infi", "CMul(+Inf+0i, 0+0i) = NaN+NaNi"},
	Typical: []Range{{Lo: -10, Hi: 10}},
	Hard: func(r *rand.Rand, w Width) []float64 {
		edge := int(oneOf(r, float64(w.MaxExp()), float64(w.MinExp()))) / 2
		part := func() float64 { return eitherSign(r, magnitude(r, edge-2, edge+3)) }
		return []float64{part(), part(), part(), part()}
	},
})

// cmul is the schoolbook product. Where that is not finite, it may be done again with other operands.
func cmul(x, y Complex) Complex {
	z := schoolbook(x, y)
	unusual := Beyond(Add(z.Re, z.Im), Inf)
	largest := Max(Abs(x.Re), Max(Abs(x.Im), Max(Abs(y.Re), Max(Abs(y.Im), 0)))) // of those that are not NaN
	infinite := Equal(largest, Inf)

	// Finite operands are scaled so that nothing overflows on the way.
	half := x.Re.Width.MaxExp()/2 + 2
	down, up := Pow2(-half), Pow2(half)
	overflow := unusual.And(Less(Pow2(half-4), largest)).AndNot(infinite)
	scaled := times(times(schoolbook(times(x, down), times(y, down)), up), up)

	// An infinite operand keeps only its direction.
	lost := infinite.And(IsNaN(z.Re)).And(IsNaN(z.Im))
	recovered := times(schoolbook(direction(x), direction(y)), Inf)

	again := rareComplex(overflow.Or(lost), selectComplex(lost, recovered, scaled), z)
	return rareComplex(unusual, Complex{Re: Canonical(again.Re), Im: Canonical(again.Im)}, z)
}

func rareComplex(m Mask, unusual, usual Complex) Complex {
	parts := RareAll(m, []Float{unusual.Re, unusual.Im}, []Float{usual.Re, usual.Im})
	return Complex{Re: parts[0], Im: parts[1]}
}

func selectComplex(m Mask, a, b Complex) Complex {
	return Complex{Re: Select(m, a.Re, b.Re), Im: Select(m, a.Im, b.Im)}
}

func schoolbook(x, y Complex) Complex {
	return Complex{Re: FMA(x.Re, y.Re, Neg(Mul(x.Im, y.Im))), Im: FMA(x.Re, y.Im, Mul(x.Im, y.Re))}
}

func times(z Complex, factor float64) Complex {
	return Complex{Re: Mul(z.Re, factor), Im: Mul(z.Im, factor)}
}

// direction makes each infinite part of z a signed 1, and a zero of each NaN or part beside an infinity.
func direction(z Complex) Complex {
	infinite := IsInf(z.Re).Or(IsInf(z.Im))
	part := func(v Float) Float {
		return Select(infinite.Or(IsNaN(v)), Copysign(Select(IsInf(v), 1, 0), v), v)
	}
	return Complex{Re: part(z.Re), Im: part(z.Im)}
}
