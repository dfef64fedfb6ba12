package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var exp2Function = define(Function{
	Name: "Exp2", Family: CoreFamily, Device: "exp2", Doc: "2**x, the base-2 exponential of x",
	Body: unary(exp2), MaxULP: 1, KeepsExact: true, Exact: "exp2(x)",
	Special: []string{"Exp2(±0) = 1", "Exp2(+Inf) = +Inf", "Exp2(-Inf) = 0", "Exp2(NaN) = NaN"},
})

func exp2(x Float) Float { return base2.exponential(x, narrowExp(x.Width)) }

// exp2Fraction returns 2**(frac(n) + r), for |r| ≤ 1/32.
func exp2Fraction(n Step, r Float) Float { return base2.fraction(n, r) }
