package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// The correctly rounded cube root. See [method].

func (c Catalog) CbrtRounded() *Function {
	return defineCorrect(c.Cbrt(), method{edges: cbrtEdges, short: shortCbrt, accuracy: 40, precise: refinedCbrt})
}

// notNormalNumber reports whether x is zero, subnormal, infinite or NaN.
func notNormalNumber(x Float) Mask { return Outside(Abs(x), x.Width.MinNormal(), Inf) }

func cbrtEdges(x Float) edges {
	const harmless = 2
	unusual, regular := notNormalNumber(x), isRegular(x)
	return edges{unusual, Mend(unusual, Select(regular, x, harmless), x), regular.Not(), Canonical(x)}
}

// shortCbrt returns x·y²·(1+r)**(-2/3), as [cbrt] does. The estimate y is made in float32, at half the cost.
func shortCbrt(x Float) Float {
	const radius = 1.9e-4
	subnormal := notNormalNumber(x)
	estimate := guessInverseCbrt(Abs(Rare(subnormal, Mul(x, 0x1p24), x))).improved(3, radius).y
	y := Copysign(Rare(subnormal, Mul(estimate, 0x1p8), estimate), x).To(W64)

	root := Mul(x.To(W64), Mul(y, y))
	return Mul(root, shortPolynomial(FMA(root, y, -1), fit.Minimax{Of: "pow(1+x, -2/3)", Weight: "1", Lo: -radius, Hi: radius, Terms: 3}))
}

// refinedCbrt improves y by a step of Newton's method: it adds (x - y³)/3y².
func refinedCbrt(x, y Float) wide {
	square := twoProduct(y, y)
	cube := square.times(y)
	return fastTwoSum(y, Div(Sub(Sub(x.To(W64), cube.hi), cube.lo), Mul(square.hi, 3))).snapped()
}
