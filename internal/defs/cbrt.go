package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Cbrt() *Function {
	return define(Function{
		Name: "Cbrt", Family: ElementaryFamily, Device: "cbrt", Doc: "the cube root of x",
		Body: unary(cbrt), MaxULP: 1, KeepsExact: true, Monotonic: Rising, Exact: "cbrt(x)",
		Special: []string{"Cbrt(±0) = ±0", "Cbrt(±Inf) = ±Inf", "Cbrt(NaN) = NaN"},
	})
}

func (Catalog) Rcbrt() *Function {
	return define(Function{
		Name: "Rcbrt", Family: ElementaryFamily, Device: "rcbrt", Doc: "the reciprocal of the cube root of x",
		Body: unary(rcbrt), MaxULP: 1, Monotonic: Falling, Exact: "1/cbrt(x)",
		Special: []string{"Rcbrt(±0) = ±Inf", "Rcbrt(±Inf) = ±0", "Rcbrt(NaN) = NaN"},
	})
}

// cbrt returns x·y²·(1+r)**(-2/3), for an [inverseRoot] y of degree 3. For float32 the first guess
// serves, with a long polynomial. For float64 it is improved once.
//
// Error budget of Cbrt, in ULP:
//
//	                                           float32  float64
//	the fit of (1+r)**(-2/3)                      0.03     0.04
//	rounding r, and evaluating the correction     0.25     0.00
//	a third of the rounding of x·y²               0.00     0.34
//	the last rounding                             0.50     0.50
//	total                                         0.78     0.88
func cbrt(x Float) Float {
	return rootAnywhere(x, 3, ByWidth(x.Width, cbrtFromGuess, cbrtFromEstimate))
}

// cbrtFromGuess keeps x·y² in two words.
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

// rcbrt returns y·(1+r)**(-1/3), for an [inverseRoot] y whose cube is exact.
//
// Error budget of Rcbrt, in ULP:
//
//	                                           float32  float64
//	the fit of (1+r)**(-1/3)                      0.14     0.03
//	rounding r, and evaluating the correction     0.08     0.01
//	the last rounding                             0.50     0.50
//	total                                         0.72     0.54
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
