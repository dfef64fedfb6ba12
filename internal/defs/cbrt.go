package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Cbrt", Family: ElementaryFamily, Device: "cbrt", Doc: "the cube root of x",
	Body: unary(cbrt), MaxULP: 1, KeepsExact: true, Exact: "cbrt(x)",
	Special: []string{"Cbrt(±0) = ±0", "Cbrt(±Inf) = ±Inf", "Cbrt(NaN) = NaN"},
})

var _ = define(Function{
	Name: "Rcbrt", Family: ElementaryFamily, Device: "rcbrt", Doc: "the reciprocal of the cube root of x",
	Body: unary(rcbrt), MaxULP: 1, Exact: "1/cbrt(x)",
	Special: []string{"Rcbrt(±0) = ±Inf", "Rcbrt(±Inf) = ±0", "Rcbrt(NaN) = NaN"},
})

func cbrt(x Float) Float {
	return rootAnywhere(x, 3, ByWidth(x.Width, cbrtFromGuess, cbrtFromEstimate))
}

// cbrtFromGuess is x·y²·(1+r)**(-2/3), with the first product in two words.
func cbrtFromGuess(x Float) Float {
	e := guessInverseCbrt(Abs(x))
	r, root := e.residual(), twoProduct(x, e.yPower(2))
	return Add(root.hi, FMA(Mul(root.hi, r), e.slope(r, 2, 6), root.lo))
}

// cbrtFromEstimate takes r from the rounded x·y², which leaves a third of that rounding in the result.
func cbrtFromEstimate(x Float) Float {
	e := estimateInverseCbrt(Abs(x)).shortened(2)
	root := Mul(x, e.yPower(2))
	r := FMA(root, Copysign(e.y, x), -1)
	return FMA(Mul(root, r), e.slope(r, 2, 3), root)
}

func rcbrt(x Float) Float {
	return rootAnywhere(x, -3, func(x Float) Float {
		e, terms := guessInverseCbrt(Abs(x)), 5
		if x.Width == W64 {
			e, terms = estimateInverseCbrt(Abs(x)).shortened(3), 3
		}
		return e.corrected(Copysign(e.y, x), e.residual(), terms)
	})
}

func estimateInverseCbrt(a Float) inverseRoot { return guessInverseCbrt(a).improved(3, 8.2e-5) }
