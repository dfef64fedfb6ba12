package defs

import (
	"math"
	"math/rand/v2"

	. "github.com/devmath-go/devmath/internal/ir"
)

var log10Function = define(Function{
	Name: "Log10", Family: ElementaryFamily, Device: "log10", Doc: "the base-10 logarithm of x",
	Body: unary(log10), MaxULP: 1, KeepsExact: true, Exact: "log10(x)",
	Special: []string{"Log10(1) = 0", "Log10(+Inf) = +Inf", "Log10(±0) = -Inf", "Log10(x) = NaN for x < 0", "Log10(NaN) = NaN"},
	Typical: []Range{{Lo: 1e-6, Hi: 1e6, Log: true}},
	Hard: func(r *rand.Rand, w Width) []float64 {
		x := hardLogarithm(r, w)[0]
		return []float64{oneOf(r, x, x, x, math.Pow10(r.IntN(23)))}
	},
})

func log10(x Float) Float { return base10.logarithm(x) }
