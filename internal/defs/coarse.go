package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// Several special functions are exponentials of sums whose terms are large, or cancel. The absolute
// error of such a sum is the relative error of the result, so one word cannot hold it.
//
// The terms are coarse numbers: double words whose high words are multiples of a fixed small power of
// two, so that they add without error and without the cost of [twoSum]. The low words are below 1/2
// or so, and each rounding of one costs at most a quarter of a last place of the result.

// onCoarseGrid returns a formula rounded to a multiple of 2**-bits.
func onCoarseGrid(formula string, bits int) string {
	return fmt.Sprintf("rint_roundeven((%s)*0x1p%d)/0x1p%[2]d", formula, bits)
}

func (a wide) addCoarse(b wide) wide { return wide{Add(a.hi, b.hi), Add(a.lo, b.lo)} }

// coarseLog returns log|x| = L + r + r²·p(r), in the terms of [log]. Its high word is that of L.
func coarseLog(x Float) wide {
	a := reduceLog(x)
	rest := a.withoutLinearTerm(ByWidth(x.Width, 3, 7))
	return wide{rest.hi, Add(a.r, rest.lo)}
}

// withoutLinearTerm returns L + r²·p(r) as a coarse number, for a p of so many terms.
func (a logArgument) withoutLinearTerm(terms int) wide {
	tabled := a.tabled(baseE)
	p := polynomial(a.r, fit.Minimax{Of: "(log1p(x)-x)/(x*x)", Weight: "x*x", Lo: -logRadius, Hi: logRadius, Terms: terms})
	return wide{tabled.hi, FMA(Mul(a.r, a.r), p, tabled.lo)}
}

// coarseExp returns exp(a·b + c) = fraction·2**floor(n), for a coarse c, as [radix.exponential] does. The remainder is
//
//	r = (a·b + (c.hi - n·ln2.hi)) + c.lo - n·ln2.lo.
//
// The high word of log 2 is so short that the inner bracket is exact, and a·b cancels it in one FMA.
func coarseExp(a, b Float, c wide) (fraction Float, n Step) {
	const radius = 0.0217 // just over log(2)/32
	w := a.Width
	ln2 := onCoarseGrid("log(2)", ByWidth(w, 12, 36))
	n = Nearest(FMA(a, b, c.rounded()), math.Log2E, expTableBits)
	large := FMA(a, b, FMA(n.Value, -fit.Value(w, ln2), c.hi))
	r := FMA(n.Value, -fit.Value(w, "log(2)-"+ln2), Add(large, c.lo))
	q := polynomial(r, fit.Minimax{Of: "expm1(x)/x", Weight: "x", Lo: -radius, Hi: radius, Terms: expTerms(w)})
	return expFraction(n, r, q), n
}
