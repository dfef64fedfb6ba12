package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) FastExp() *Function {
	return fasterThan(Catalog{}.Exp(), "native_exp __expf fast_expf", 3.5, unary(baseE.fastExp))
}

func (Catalog) FastExp2() *Function {
	return fasterThan(Catalog{}.Exp2(), "native_exp2", 3.5, unary(base2.fastExp))
}

func (Catalog) FastExp10() *Function {
	return fasterThan(Catalog{}.Exp10(), "native_exp10 __exp10f", 3.5, unary(base10.fastExp))
}

func (Catalog) FastPow() *Function {
	return fasterThan(Catalog{}.Pow(), "__powf", 3.5, binary(fastPow), powerMethod{fastPow, roughPower, false}.forms()...)
}

// fastExp is [radix.exponential] without ε, which saves a look-up:
//
//	b**x = 2**k · (t + (t·r)·q(r)).
//
// Error budget of FastExp, FastExp2 and FastExp10, in ULP:
//
//	                                        float32  float64
//	the fit of q, and leaving out ε, there     0.63     0.55
//	rounding r, t·r and q                      0.05     0.06
//	the last rounding                          0.50     0.50
//	total                                      1.18     1.11
func (b radix) fastExp(x Float) Float {
	a, unusual := b.clampExpArgument(x)
	n := Nearest(a, b.log2, roughTableBits(x.Width))
	return scaleExpResult(x, b.roughFraction(n, b.remainder(a, n)), n, unusual)
}

// roughTableBits is log2 N.
func roughTableBits(w Width) int { return ByWidth(w, 3, 4) }

// roughFraction returns 2**(j/N) · b**r.
func (b radix) roughFraction(n Step, r Float) Float {
	t, _ := tabledPower(n, 1)
	return FMA(Mul(t, r), b.expSlope(n, r), t)
}

// fastPow is [pow] with the exponential above, and with a logarithm L that has no exact product.
// As y multiplies the absolute error of L, that serves only up to |y| = 16.
//
// Error budget of FastPow, in ULP, for |y| near 16:
//
//	                                    float32  float64
//	the fits, and leaving out ε, there     0.66     0.61
//	roundings in L, times y                0.60     0.65
//	rounding y·L - n                       0.35     0.35
//	roundings in the exponential           0.05     0.03
//	the last rounding                      0.50     0.50
//	total                                  2.16     2.14
func fastPow(x, y Float) Float {
	p := roughPower(x, y)
	return p.result(p.signed(x, y))
}

func roughPower(x, y Float) power {
	const largeY = 16
	a := reduceLog(x)
	log, precise := a.absoluteLog2(), a.preciseLog2()
	exp2 := func(log wide) power { return exp2OfProduct(x, y, log, roughTableBits(x.Width), base2.roughFraction) }
	return exp2(log).redoneFor(Beyond(y, largeY), x, func() power { return exp2(precise) })
}
