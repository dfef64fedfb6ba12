package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A wide is a double-word number, the unevaluated sum hi+lo.
type wide struct{ hi, lo Float }

// wideConst returns a formula's value in two words of the format of like.
func wideConst(like Float, formula string) wide {
	parts := fit.Parts(like.Width, formula, 2)
	return wide{like.Const(parts[0]), like.Const(parts[1])}
}

func (a wide) rounded() Float { return Add(a.hi, a.lo) }

// twoSum returns a+b exactly.
func twoSum(a, b Float) wide {
	sum := Add(a, b)
	fromB := Sub(sum, a)
	return wide{sum, Add(Sub(a, Sub(sum, fromB)), Sub(b, fromB))}
}

// fastTwoSum returns a+b exactly, if a is zero or |a| ≥ |b|.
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

// rareWide is [Rare] for double words.
func rareWide(m Mask, unusual, usual wide) wide {
	words := RareAll(m, []Float{unusual.hi, unusual.lo}, []Float{usual.hi, usual.lo})
	return wide{words[0], words[1]}
}
