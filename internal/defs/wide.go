package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A wide is a double word: the unevaluated sum hi+lo, which has up to twice the precision of one float.
type wide struct{ hi, lo Float }

// wideConst returns a formula's value in two words of the format of like.
func wideConst(like Float, formula string) wide {
	parts := fit.Parts(like.Width, formula, 2)
	return wide{like.Const(parts[0]), like.Const(parts[1])}
}

func (a wide) rounded() Float { return Add(a.hi, a.lo) }

// twoSum returns a+b exactly, by the method of Knuth.
func twoSum(a, b Float) wide {
	sum, err := TwoSum(a, b)
	return wide{sum, err}
}

// fastTwoSum returns a+b exactly, by the method of Dekker, if a is zero or |a| ≥ |b|.
func fastTwoSum(a, b Float) wide {
	sum := Add(a, b)
	return wide{sum, Add(Sub(a, sum), b)}
}

// twoProduct returns a·b exactly, unless it underflows.
func twoProduct(a, b Float) wide {
	product := Mul(a, b)
	return wide{product, FMA(a, b, Neg(product))}
}

// fastTwoFMA returns a·b+c to twice the precision, if c is zero or the result is within a factor 2 of it.
func fastTwoFMA(a, b, c Float) wide {
	sum := FMA(a, b, c)
	return wide{sum, FMA(a, b, Sub(c, sum))}
}

// mulAdd returns a·x+c, a step of Horner's rule, under the condition of [fastTwoFMA].
func (a wide) mulAdd(x Float, c wide) wide {
	sum := fastTwoFMA(a.hi, x, c.hi)
	return wide{sum.hi, Add(sum.lo, FMA(a.lo, x, c.lo))}
}

// exactly returns x as a double word.
func exactly(x Float) wide { return wide{x, x.Const(0)} }

// normalized makes hi the nearest float to the sum.
func (a wide) normalized() wide { return fastTwoSum(a.hi, a.lo) }

func (a wide) neg() wide { return wide{Neg(a.hi), Neg(a.lo)} }

// The arithmetic below does not normalize: the low word of a result may be a few last places.

func (a wide) add(b wide) wide {
	sum := twoSum(a.hi, b.hi)
	return wide{sum.hi, Add(sum.lo, Add(a.lo, b.lo))}
}

func (a wide) plus(c float64) wide {
	sum := twoSum(a.hi, a.hi.Const(c))
	return wide{sum.hi, Add(sum.lo, a.lo)}
}

// scaled multiplies by a power of two, which is exact.
func (a wide) scaled(power Float) wide { return wide{Mul(a.hi, power), Mul(a.lo, power)} }

func (a wide) mul(b wide) wide {
	product := twoProduct(a.hi, b.hi)
	return wide{product.hi, FMA(a.hi, b.lo, FMA(a.lo, b.hi, product.lo))}
}

func (a wide) times(x Float) wide {
	product := twoProduct(a.hi, x)
	return wide{product.hi, FMA(a.lo, x, product.lo)}
}

// div divides once, for a normalized b whose reciprocal is normal.
func (a wide) div(b wide) wide {
	reciprocal := Div(1, b.hi)
	q := Mul(a.hi, reciprocal)
	return wide{q, Mul(FMA(Neg(q), b.lo, Add(FMA(Neg(q), b.hi, a.hi), a.lo)), reciprocal)}
}

func selectWide(m Mask, a, b wide) wide { return wide{Select(m, a.hi, b.hi), Select(m, a.lo, b.lo)} }

// rareWide is [Rare] for double words.
func rareWide(m Mask, unusual, usual wide) wide {
	words := RareAll(m, []Float{unusual.hi, unusual.lo}, []Float{usual.hi, usual.lo})
	return wide{words[0], words[1]}
}
