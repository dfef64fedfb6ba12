package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var tanhFunction = define(Function{
	Name: "Tanh", Family: CoreFamily, Device: "tanh", Doc: "the hyperbolic tangent of x",
	Body: unary(tanh), MaxULP: 1, Limit: 1, Exact: "tanh(x)",
	Special: []string{"Tanh(±0) = ±0", "Tanh(±Inf) = ±1", "Tanh(NaN) = NaN"},
})

func tanh(x Float) Float {
	w := x.Width
	return saturating{of: "tanh(x)", limit: ByWidth(w, 9.25, 19.5), binades: 4, terms: ByWidth(w, 5, 14)}.at(x)
}
