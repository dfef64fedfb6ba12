package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var log10Function = define(Function{
	Name: "Log10", Family: ElementaryFamily, Device: "log10", Doc: "the base-10 logarithm of x",
	Body: unary(log10), MaxULP: 1, KeepsExact: true, Exact: "log10(x)",
	Special: []string{"Log10(1) = 0", "Log10(+Inf) = +Inf", "Log10(±0) = -Inf", "Log10(x) = NaN for x < 0", "Log10(NaN) = NaN"},
})

func log10(x Float) Float { return base10.logarithm(x) }
