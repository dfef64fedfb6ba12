package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Erf() *Function {
	return define(Function{
		Name: "Erf", Family: CoreFamily, Device: "erf", Doc: "the error function of x",
		Body: unary(erf), MaxULP: 1, Limit: 1, Monotonic: Rising, Exact: "erf(x)", OftenAt: []float64{0},
		Special: []string{"Erf(±0) = ±0", "Erf(±Inf) = ±1", "Erf(NaN) = NaN"},
	})
}

// erf is a [saturating] function. From the limit on, it is within a third of a last place of 1.
//
// Error budget of Erf, in ULP:
//
//	                                      float32  float64
//	the fit of q, and the anchor's value     0.04     0.11
//	evaluating q                             0.18     0.17
//	the last rounding                        0.50     0.50
//	total                                    0.72     0.78
//	beyond the limit                         0.76        -
func erf(x Float) Float {
	w := x.Width
	return saturating{of: "erf(x)", limit: ByWidth(w, 4.0, 6), binades: ByWidth(w, 4, 2), terms: ByWidth(w, 5, 12)}.at(x)
}
