package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var expFunction = define(Function{
	Name: "Exp", Family: CoreFamily, Device: "exp", Doc: "e**x, the base-e exponential of x",
	Body: unary(exp), MaxULP: 1, Exact: "exp(x)",
	Special: []string{"Exp(±0) = 1", "Exp(+Inf) = +Inf", "Exp(-Inf) = 0", "Exp(NaN) = NaN"},
})

func exp(x Float) Float { return baseE.exponential(x, narrowExp(x.Width)) }
