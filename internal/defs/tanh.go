package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Tanh() *Function {
	return define(Function{
		Name: "Tanh", Family: CoreFamily, Device: "tanh", Doc: "the hyperbolic tangent of x",
		Body: unary(tanh), MaxULP: 1, Limit: 1, Monotonic: Rising, Exact: "tanh(x)", OftenAt: []float64{0},
		Special: []string{"Tanh(±0) = ±0", "Tanh(±Inf) = ±1", "Tanh(NaN) = NaN"},
	})
}

// tanh is a [saturating] function. From the limit on, it is within a third of a last place of 1.
//
// Error budget of Tanh, in ULP:
//
//	                                      float32  float64
//	the fit of q, and the anchor's value     0.02     0.15
//	evaluating q                             0.11     0.13
//	the last rounding                        0.50     0.50
//	total                                    0.63     0.78
//	beyond the limit                         0.81        -
func tanh(x Float) Float {
	w := x.Width
	return saturating{of: "tanh(x)", limit: ByWidth(w, 9.25, 19.5), binades: 4, terms: ByWidth(w, 5, 14)}.at(x)
}
