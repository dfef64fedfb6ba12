//go:build mpfr

package mpfr

import "math"

func init() {
	composites["lgamma"] = func(a []Real) Real { return lgamma(a[0]) }
	composites["digammazero"] = func(a []Real) Real { return digammaZero(a[0]) }
}

// digammaZero returns the zero of the digamma function that is near a guess, by the secant method.
func digammaZero(guess Real) Real {
	last, x := guess.Add(guess.Scale(-10)), guess
	for {
		value := x.Apply("digamma")
		step := value.Mul(x.Sub(last)).Div(value.Sub(last.Apply("digamma")))
		last, x = x, x.Sub(step)
		if !step.Regular() || step.Exponent() < -3*x.Precision()/4 {
			return x
		}
	}
}

// lgamma returns log|Γ(x)|. MPFR's function of that name takes a pointer, which a formula cannot pass.
func lgamma(x Real) Real {
	if !(x.Float64() < 0) {
		return x.Apply("lngamma")
	}
	sine := x.Apply("sinpi").Apply("abs")
	if !sine.Regular() {
		return x.Const(math.Inf(1))
	}
	pi := x.Const(-1).Apply("acos")
	return pi.Div(sine).Apply("log").Sub(x.Const(1).Sub(x).Apply("lngamma"))
}
