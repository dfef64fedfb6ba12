package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Erf", Family: CoreFamily, Device: "erf", Doc: "the error function of x",
	Body: unary(erf), MaxULP: 1, Limit: 1, Exact: "erf(x)",
	Special: []string{"Erf(±0) = ±0", "Erf(±Inf) = ±1", "Erf(NaN) = NaN"},
})

func erf(x Float) Float {
	w := x.Width
	return saturating{of: "erf(x)", limit: ByWidth(w, 4.0, 6), binades: ByWidth(w, 4, 2), terms: ByWidth(w, 5, 12)}.at(x)
}
