package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var exp10Function = define(Function{
	Name: "Exp10", Family: ElementaryFamily, Device: "exp10", Doc: "10**x, the base-10 exponential of x",
	Body: unary(exp10), MaxULP: 1, KeepsExact: true, Exact: "exp10(x)",
	Special: []string{"Exp10(±0) = 1", "Exp10(+Inf) = +Inf", "Exp10(-Inf) = 0", "Exp10(NaN) = NaN"},
})

func exp10(x Float) Float { return base10.exponential(x, narrowExp(x.Width)) }
