package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var (
	_ = fasterThan(expFunction, "native_exp __expf fast_expf", 3.5, unary(baseE.fastExp))
	_ = fasterThan(exp2Function, "native_exp2", 3.5, unary(base2.fastExp))
	_ = fasterThan(exp10Function, "native_exp10 __exp10f", 3.5, unary(base10.fastExp))
	_ = fasterThan(powFunction, "__powf", 3.5, binary(fastPow))
)

// roughExp ignores the table's rounding errors.
var roughExp = expMethod{
	tableBits: func(w Width) int { return ByWidth(w, 3, 4) },
	fraction: func(b radix, n Step, r Float) Float {
		t, _ := tabledPower(n, 1)
		return FMA(Mul(t, r), b.expSlope(n, r, expTerms(r.Width)), t)
	},
}

func (b radix) fastExp(x Float) Float { return b.exponential(x, roughExp) }

// fastPow is as pow, with a cheaper logarithm that serves a smaller range of y.
func fastPow(x, y Float) Float {
	a := reduceLog(x)
	p := exp2OfProduct(x, y, a.absoluteLog2(), a.preciseLog2(), fastPowLargeY, roughExp)
	return p.result(p.signed(x, y))
}
