//go:build mpfr

package mpfr

import "math"

func init() {
	composites["lgamma"] = func(a []Real) Real { return lgamma(a[0]) }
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
