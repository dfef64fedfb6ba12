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

// cmul is the schoolbook product. Where that is not finite, it is done again with other operands.
func cmul(x, y Complex) Complex {
	z := schoolbook(x, y)
	xInfinite, yInfinite := IsInf(x.Re).Or(IsInf(x.Im)), IsInf(y.Re).Or(IsInf(y.Im))
	infinite := xInfinite.Or(yInfinite)

	// Finite operands are scaled so that nothing overflows on the way.
	half := x.Re.Width.MaxExp()/2 + 2
	down, up := Pow2(-half), Pow2(half)
	scaled := times(times(schoolbook(times(x, down), times(y, down)), up), up)

	// An infinite operand keeps only its direction.
	lost := infinite.And(IsNaN(z.Re)).And(IsNaN(z.Im))
	recovered := times(schoolbook(direction(x, xInfinite), direction(y, yInfinite)), Inf)

	again := RareAll(lost, []Float{recovered.Re, recovered.Im}, []Float{Select(infinite, z.Re, scaled.Re), Select(infinite, z.Im, scaled.Im)})
	parts := RareAll(Beyond(Add(z.Re, z.Im), Inf), []Float{Canonical(again[0]), Canonical(again[1])}, []Float{z.Re, z.Im})
	return Complex{Re: parts[0], Im: parts[1]}
}

func schoolbook(x, y Complex) Complex {
	return Complex{Re: FMA(x.Re, y.Re, Neg(Mul(x.Im, y.Im))), Im: FMA(x.Re, y.Im, Mul(x.Im, y.Re))}
}

func times(z Complex, factor float64) Complex {
	return Complex{Re: Mul(z.Re, factor), Im: Mul(z.Im, factor)}
}

// direction makes each infinite part of z a signed 1, and a zero of each NaN or part beside an infinity.
func direction(z Complex, infinite Mask) Complex {
	part := func(v Float) Float {
		return Select(infinite.Or(IsNaN(v)), Copysign(Select(IsInf(v), 1, 0), v), v)
	}
	return Complex{Re: part(z.Re), Im: part(z.Im)}
}
