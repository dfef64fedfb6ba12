package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CTanh() *Function {
	return defineByParts(Function{
		Name: "CTanh", Device: "ctanh", Doc: "the hyperbolic tangent of x", Exact: "ctanh(xr, xi)",
		Special: []string{"CTanh(±0±0i) = ±0±0i", "CTanh(±Inf±1i) = ±1±0i", "CTanh(±Inf+Infi) = ±1+0i", "CTanh(±0+Infi) = ±0+NaNi", "CTanh(NaN±0i) = NaN±0i"},
	}, ctanh)
}

func (Catalog) CTan() *Function {
	return defineRotated(Function{
		Name: "CTan", Device: "ctan", Doc: "the tangent of x", Exact: "ctan(xr, xi)",
		Special: []string{"CTan(x) = -i*CTanh(i*x)", "CTan(±0±0i) = ±0±0i", "CTan(±1±Infi) = ±0±1i", "CTan(+Inf±0i) = NaN±0i"},
	}, Catalog{}.CTanh())
}

// ctanh uses Kahan's form, in which nothing cancels. With z = x + iy, t = tan y and β = 1 + t²,
//
//	tanh z = (β·sinh x·cosh x + i·t)/(1 + β·sinh² x).
//
// All but t is computed in double words. The rounding of t counts twice in β.
//
// Error budget of CTanh and CTan, in ULP:
//
//	                                       float32  float64
//	fits, there                               0.07     0.01
//	roundings in t, doubled                   2.13     2.10
//	the last rounding                         0.50     0.50
//	total                                     2.70     2.61
//	tiny x, where the low words underflow     3.20     2.93
func ctanh(z Complex) Complex {
	// From 20 on, the real part rounds to ±1, and only the imaginary one needs the excess.
	const flat, standIn = 20, 29
	x, y := z.Re, z.Im
	far, one := Beyond(x, flat), x.Const(1)
	sinh, cosh, excess := sinhAndCosh(x, far, standIn)
	sinh, cosh = sinh.normalized(), cosh.normalized()
	t := MulSign(reduceAngle(y).tan(), y)

	product := sumOfSquares([]Float{t, one}).mul(sinh)
	divisor := product.mul(sinh).add(exactly(one))
	tanh := Complex{
		Re: Copysign(product.mul(cosh).div(divisor).rounded(), x),
		Im: Copysign(exactly(t).div(divisor).rounded(), t),
	}

	edge := Complex{
		Re: Select(IsInf(x), Copysign(1, x), Select(Equal(x, 0), x, NaN)),
		Im: Select(IsInf(x).Or(Equal(y, 0)), Copysign(0, y), NaN),
	}
	faded := Complex{Re: tanh.Re, Im: Scale(tanh.Im, Mul(excess, -2))}
	return rareComplex(far.Or(largeAngle(y)), selectComplex(hasDirection(z), faded, edge), tanh)
}
