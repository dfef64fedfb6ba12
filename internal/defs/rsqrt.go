package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Rsqrt() *Function {
	return define(Function{
		Name: "Rsqrt", Family: ElementaryFamily, Device: "rsqrt rsqrtbf16 __frsqrt_rn", Doc: "the reciprocal of the square root of x",
		Note: "For float32 it is correctly rounded.",
		Body: unary(rsqrt), MaxULP: 1, Monotonic: Falling, Exact: "1/sqrt(x)",
		Special: []string{"Rsqrt(±0) = ±Inf", "Rsqrt(+Inf) = 0", "Rsqrt(x) = NaN for x < 0", "Rsqrt(NaN) = NaN"},
	})
}

// rsqrt returns y·(1+r)**(-1/2), for an [inverseRoot] y of degree 2, where r is all but exact.
//
// Error budget of Rsqrt, in ULP:
//
//	                     float32  float64
//	the polynomial in r     0.00     0.01
//	the last rounding       0.50     0.50
//	total                   0.50     0.51
func rsqrt(x Float) Float { return rootAnywhere(x, -2, ByWidth(x.Width, nearestRsqrt, usualRsqrt)) }

func usualRsqrt(x Float) Float {
	e, terms := shortInverseSqrt(x)
	return e.corrected(e.y, e.residual(), terms)
}

// shortInverseSqrt returns an estimate whose square is exact, and the terms that its correction needs.
func shortInverseSqrt(x Float) (e inverseRoot, terms int) {
	e = guessInverseSqrt(x)
	if x.Width == W32 {
		return e.improved(2, 1.9e-3).shortened(2), 2
	}
	return e.improved(3, 5.1e-5).shortened(2), 3
}

// nearestRsqrt corrects an estimate that is within two last places, by y·(1 - r/2 + 3r²/8).
// That this rounds every float32 correctly is shown by trying them all.
func nearestRsqrt(x Float) Float {
	_, y := roughSquareRoots(x)
	root := twoProduct(x, y)
	r := FMA(root.lo, y, FMA(root.hi, y, -1))
	return FMA(Mul(y, r), FMA(r, 0.375, -0.5), y)
}
