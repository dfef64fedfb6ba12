package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Log2", Family: CoreFamily, Device: "log2", Doc: "the base-2 logarithm of x",
	Body: unary(log2), MaxULP: 1, KeepsExact: true, Exact: "log2(x)",
	Special: []string{"Log2(1) = 0", "Log2(+Inf) = +Inf", "Log2(±0) = -Inf", "Log2(x) = NaN for x < 0", "Log2(NaN) = NaN"},
	Typical: []Range{{Lo: 1e-6, Hi: 1e6, Log: true}},
	Hard:    hardLogarithm,
})

// log2 reduces as log does. Then log2 x = log2(2**e / inverse) + r·slope(r).
func log2(x Float) Float {
	a := reduceLog(x)
	tabled, slope := a.tabled("log2"), a.slope("log2", ByWidth(x.Width, 5, 9))
	return logSpecial(x, Add(tabled.hi, FMA(a.r, slope.hi, FMA(a.r, slope.lo, tabled.lo))))
}
