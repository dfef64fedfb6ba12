package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Log1p() *Function {
	return define(Function{
		Name: "Log1p", Family: ElementaryFamily, Device: "log1p", Doc: "the natural logarithm of 1+x",
		Note: "It keeps its accuracy where x is near zero.",
		Body: unary(log1p), MaxULP: 1, Monotonic: Rising, Exact: "log1p(x)", OftenAt: []float64{0},
		Special: []string{"Log1p(±0) = ±0", "Log1p(+Inf) = +Inf", "Log1p(-1) = -Inf", "Log1p(x) = NaN for x < -1", "Log1p(NaN) = NaN"},
	})
}

// log1p takes the logarithm of 1+x as a double word, a [logOperand], so that a small x is not rounded away.
// The low word is wrong only where x is so large that it has no effect.
//
// Error budget of Log1p, in ULP:
//
//	                                     float32  float64
//	the fit of p                            0.01     0.20
//	evaluating the curvature                0.03     0.03
//	rounding the sum of the small terms     0.25     0.25
//	the last rounding                       0.50     0.50
//	total                                   0.79     0.98
func log1p(x Float) Float {
	w := x.Width
	u := fastTwoSum(x.Const(1), x)
	unusual := Outside(u.hi, w.MinNormal(), Pow2(w.MaxExp()-2))
	y := Copysign(logOperand{wide: u}.orHuge(unusual, x, 0).log(), x)
	return Mend(unusual, logAtEdges(u.hi, y), y)
}
