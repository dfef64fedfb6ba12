package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// Several special functions are exponentials of sums whose terms are large, or cancel. The terms
// are coarse: double words whose high words lie on so wide a grid that they add without error.
// Their low words are below 1/2 or so, which keeps the absolute error under that of rounding 1.

// onCoarseGrid returns a formula rounded to a multiple of 2**-bits.
func onCoarseGrid(formula string, bits int) string {
	return fmt.Sprintf("rint_roundeven((%s)*0x1p%d)/0x1p%[2]d", formula, bits)
}

func (a wide) addCoarse(b wide) wide { return wide{Add(a.hi, b.hi), Add(a.lo, b.lo)} }

// coarseLog returns log|x|.
func coarseLog(x Float) wide {
	a := reduceLog(x)
	rest := a.withoutLinearTerm(ByWidth(x.Width, 3, 7))
	return wide{rest.hi, Add(a.r, rest.lo)}
}

// withoutLinearTerm returns log x - r as a coarse number.
func (a logArgument) withoutLinearTerm(terms int) wide {
	tabled := a.tabled("log")
	p := polynomial(a.r, fit.Minimax{Of: "(log1p(x)-x)/(x*x)", Weight: "x*x", Lo: -logRadius, Hi: logRadius, Terms: terms})
	return wide{tabled.hi, FMA(Mul(a.r, a.r), p, tabled.lo)}
}

// coarseExp returns exp(a·b + c) = fraction·2**floor(n), for a coarse c.
// The multiple of ln 2 leaves c.hi exactly, and what remains cancels a·b in one FMA.
func coarseExp(a, b Float, c wide) (fraction Float, n Step) {
	w := a.Width
	ln2 := onCoarseGrid("log(2)", ByWidth(w, 12, 36))
	n = Nearest(FMA(a, b, c.rounded()), math.Log2E, expTableBits)
	large := FMA(a, b, FMA(n.Value, -fit.Value(w, ln2), c.hi))
	r := FMA(n.Value, -fit.Value(w, "log(2)-"+ln2), Add(large, c.lo))
	q := polynomial(r, fit.Minimax{Of: "expm1(x)/x", Weight: "x", Lo: -0.0217, Hi: 0.0217, Terms: expTerms(w)})
	return expFraction(n, r, q), n
}
