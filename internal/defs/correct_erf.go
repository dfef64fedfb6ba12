package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// The correctly rounded error function. See [method].
//
// Up to its limit of 4, erf x = x·F(x²), with F(z) = 2/√π · ∫ exp(-z·t²) dt for t from 0 to 1.
// Both evaluations expand F in u = 8 - z, about the middle of its range, where no coefficient is negative.

func (c Catalog) ErfRounded() *Function {
	return defineCorrect(c.Erf(), method{edges: erfEdges, short: shortErf, accuracy: 41, precise: preciseErf})
}

func erfEdges(x Float) edges {
	e := levelling(x, 4)
	subnormal := ULess(ISub(Bits(Abs(x)), 1), W32.Bits(W32.MinNormal())-1)
	e.unusual = e.unusual.Or(subnormal)
	return e
}

func shortErf(x Float) Float {
	const f = "erf(sqrt(8-x))/sqrt(8-x)"
	x = x.To(W64)
	return Mul(x, polynomial(FMA(Neg(x), x, 8), fit.Minimax{Of: f, Weight: "1/(" + f + ")", Lo: -8, Hi: 8, Terms: 23}))
}

// preciseErf sums the Taylor series of F, whose coefficients are lower incomplete gamma functions.
func preciseErf(x, _ Float) wide {
	const coefficient = "(gamma(j+0.5)-gamma_inc(j+0.5, 8))/(sqrt(pi)*pow(8, j+0.5)*gamma(j+1))"
	x = x.To(W64)
	u := twoSum(x.Const(8), Neg(Mul(x, x)))
	return series{coefficient, 44, 17}.sumSlowly(u).times(x).normalized()
}
