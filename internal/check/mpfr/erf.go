//go:build mpfr

package mpfr

import "math"

func init() {
	composites["erfcx"] = func(a []Real) Real { return erfcx(a[0]) }
	composites["erfinv"] = func(a []Real) Real { return erfinv(a[0]) }
	composites["erfcinv"] = func(a []Real) Real { return erfcinv(a[0]) }
}

func (x Real) rootOfPi() Real { return x.Const(-1).Apply("acos").Apply("sqrt") }

// erfcx takes the asymptotic series where its least term, about exp(-x²), is small enough.
func erfcx(x Real) Real {
	square := x.Mul(x)
	if x.Float64() > math.Sqrt(0.75*float64(x.Precision())) {
		series := hypergeometric(x.Const(1).Div(square), func(k float64) (p, q float64) { return 1 - 2*k, 2 })
		return series.Div(x.Mul(x.rootOfPi()))
	}
	return square.Apply("exp").Mul(x.Apply("erfc"))
}

func erfinv(x Real) Real {
	switch v := x.Float64(); {
	case !x.Regular():
		return x.Const(math.Erfinv(v))
	case math.Abs(v) > 0.5:
		return erfcinv(x.Const(1).Sub(x.Apply("abs"))).Apply("copysign", x)
	default:
		return solveErf(x.Const(math.Erfinv(v)), func(y, growth Real) Real { return x.Sub(y.Apply("erf")).Mul(growth) })
	}
}

// erfcinv starts from the float64 inverse. That loses a tiny q, whose guess solves erfc y ≈ exp(-y²)/(√π·y) instead.
func erfcinv(q Real) Real {
	if q.Float64() >= 0.5 {
		return erfinv(q.Const(1).Sub(q))
	}
	log := q.Apply("log")
	if !log.Regular() {
		return log.Apply("neg")
	}
	guess := math.Erfcinv(max(q.Float64(), 1e-12))
	if q.Float64() < 1e-12 {
		for range 8 {
			guess = math.Sqrt(-log.Float64() - math.Log(math.SqrtPi*(guess+0.5/(guess+1/guess))))
		}
	}
	return solveErf(q.Const(guess), func(y, growth Real) Real { return erfcx(y).Sub(q.Mul(growth)) })
}

// solveErf improves y by Halley's method, until erf y reaches a target.
// Given y and growth = exp(y²), shortfall returns (target - erf y)·growth.
func solveErf(y Real, shortfall func(y, growth Real) Real) Real {
	for {
		newton := shortfall(y, y.Mul(y).Apply("exp")).Mul(y.rootOfPi()).Scale(-1)
		y = y.Add(newton.Div(y.Const(1).Sub(y.Mul(newton))))
		if !newton.Regular() || newton.Exponent() < y.Exponent()-y.Precision()/3 {
			return y
		}
	}
}
