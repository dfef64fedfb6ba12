package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var log2Function = define(Function{
	Name: "Log2", Family: CoreFamily, Device: "log2", Doc: "the base-2 logarithm of x",
	Body: unary(log2), MaxULP: 1, KeepsExact: true, Exact: "log2(x)",
	Special: []string{"Log2(1) = 0", "Log2(+Inf) = +Inf", "Log2(±0) = -Inf", "Log2(x) = NaN for x < 0", "Log2(NaN) = NaN"},
})

func log2(x Float) Float { return base2.logarithm(x) }
