//go:build mpfr

package mpfr

import "math"

func init() {
	composites["i0"] = func(a []Real) Real { return besselI(0, a[0].Apply("abs")) }
	composites["i1"] = func(a []Real) Real { return besselI(1, a[0].Apply("abs")).Apply("copysign", a[0]) }
}

// besselI returns the modified Bessel function of order 0 or 1, for x ≥ 0.
// It takes the asymptotic series where its least term, about exp(-2x), is small enough.
func besselI(order float64, x Real) Real {
	switch v := x.Float64(); {
	case !(v < math.Inf(1)):
		return x
	case v > 0.375*float64(x.Precision()):
		series := hypergeometric(x.Const(1).Div(x), func(k float64) (p, q float64) { return (2*k-1)*(2*k-1) - 4*order*order, 8 * k })
		return series.Mul(x.Apply("exp")).Div(x.Scale(1).Apply("sqrt").Mul(x.rootOfPi()))
	}
	series := hypergeometric(x.Mul(x), func(k float64) (p, q float64) { return 1, 4 * k * (k + order) })
	return series.Mul(x.Scale(-1).Apply("pow", x.Const(order)))
}
