package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var logFunction = define(Function{
	Name: "Log", Family: CoreFamily, Device: "log", Doc: "the natural logarithm of x",
	Body: unary(log), MaxULP: 1, Exact: "log(x)",
	Special: []string{"Log(1) = 0", "Log(+Inf) = +Inf", "Log(±0) = -Inf", "Log(x) = NaN for x < 0", "Log(NaN) = NaN"},
	Typical: []Range{{Lo: 1e-6, Hi: 1e6, Log: true}},
	Hard:    hardLogarithm,
})

// log takes x = 2**e · (1+r) / inverse, with the inverse from a table, so that
//
//	log x = log(2**e / inverse) + r + r²·p(r).
func log(x Float) Float {
	a := reduceLog(x)
	tabled := a.tabled("log")
	return logSpecial(x, Add(tabled.hi, Add(a.r, logCurvature(a.r, tabled.lo))))
}
