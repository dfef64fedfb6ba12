package defs

import (
	"math"
	"math/rand/v2"

	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Sqrt", Family: CoreFamily, Device: "sqrt sqrt_rte sqrtbf16", Doc: "the square root of x",
	Body:   unary(func(x Float) Float { return Canonical(Sqrt(x)) }),
	MaxULP: 0.5, Exact: "sqrt(x)",
	Special: []string{"Sqrt(±0) = ±0", "Sqrt(+Inf) = +Inf", "Sqrt(x) = NaN for x < 0", "Sqrt(NaN) = NaN"},
	Typical: []Range{{Lo: 1e-6, Hi: 1e6, Log: true}},
})

var _ = define(Function{
	Name: "FMA", Family: CoreFamily, Device: "fma fmuladd mad fmabf16", Doc: "x*y + z, with one rounding",
	Body:   func(c *Call) { c.SetFloat("dst", Canonical(FMA(c.Float("x"), c.Float("y"), c.Float("z")))) },
	MaxULP: 0.5, Exact: "fma(x, y, z)",
	Typical: []Range{{Lo: -10, Hi: 10}},
	Hard: func(r *rand.Rand, w Width) []float64 {
		// A product of two short odd numbers lies halfway between floats, where the least z decides.
		odd := func() float64 { return math.Floor(magnitude(r, w.FractionBits()/2, w.FractionBits()/2+1))*2 + 1 }
		x, y := odd(), eitherSign(r, odd())*oneOf(r, 1, 1, Pow2(w.MinExp()-w.FractionBits()-r.IntN(6)))
		return []float64{x, y, oneOf(r, eitherSign(r, magnitude(r, -80, 0)), near(r, -x*y, 10))}
	},
})

var _ = define(Function{
	Name: "AddRounded", Family: RoundedFamily, Device: "add_rt* __fadd_r* __dadd_r*", Doc: "x + y, rounded in the given mode",
	Note:    "A sum that cancels exactly is -0 in mode ToNegativeInf, and +0 in the others.",
	Body:    func(c *Call) { c.SetFloat("dst", Canonical(AddRounded(c.Float("x"), c.Float("y"), c.Mode))) },
	Exact:   "x + y",
	Typical: []Range{{Lo: -10, Hi: 10}},
	Hard: func(r *rand.Rand, w Width) []float64 {
		x := eitherSign(r, oneOf(r, 1, w.MaxFinite(), magnitude(r, w.MinExp()-8, w.MaxExp())))
		return []float64{x, eitherSign(r, x*oneOf(r, 1, magnitude(r, -70, 0)))}
	},
})
