package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) FastRsqrt() *Function {
	return fasterThan(Catalog{}.Rsqrt(), "native_rsqrt", 2, unary(fastRsqrt))
}

func (Catalog) FastSqrt() *Function {
	return define(Function{
		Name: "FastSqrt", Family: FastFamily, Device: "native_sqrt", Doc: "the square root of x",
		Body: unary(fastSqrt), MaxULP: 2, Exact: "sqrt(x)",
		Special: []string{"FastSqrt(±0) = ±0", "FastSqrt(+Inf) = +Inf", "FastSqrt(x) = NaN for x < 0", "FastSqrt(NaN) = NaN"},
	})
}

func (Catalog) FastRecip() *Function {
	return define(Function{
		Name: "FastRecip", Family: FastFamily, Device: "native_recip", Doc: "1/x",
		Body: unary(fastRecip), MaxULP: 2, Exact: "1/x",
		Special: []string{"FastRecip(±0) = ±Inf", "FastRecip(±Inf) = ±0", "FastRecip(NaN) = NaN"},
	})
}

// FastDiv is the machine's division.
//
// Error budget of FastDiv, in ULP:
//
//	                   float32  float64
//	the last rounding     0.50     0.50
//	total                 0.50     0.50
func (Catalog) FastDiv() *Function {
	return define(Function{
		Name: "FastDiv", Family: FastFamily, Device: "fast_dividef __fdividef fdividef", Doc: "x/y",
		Body: binary(func(x, y Float) Float { return RarelyNaN(Div(x, y)) }), MaxULP: 2, Exact: "x/y",
		Special: []string{"FastDiv(1, ±0) = ±Inf", "FastDiv(1, ±Inf) = ±0", "FastDiv(±0, ±0) = NaN", "FastDiv(±Inf, ±Inf) = NaN"},
	})
}

// fastRecip refines a [roughReciprocal] y with no division. With r = 1 - x·y, a step of Newton's method, y·(1 + r),
// takes it to 10 bits, y·(1 + r + r²) to 29, and for float64 Newton's step again to 58.
//
// Error budget of FastRecip, in ULP:
//
//	                           float32  float64
//	what the last step leaves     0.04     0.05
//	the last rounding             0.50     0.50
//	total                         0.54     0.55
func fastRecip(x Float) Float {
	const guessError = 0.0506 // the largest |r| of the guess
	y := roughReciprocal(x)
	// Newton's step always falls short, by r². Adding half of the largest r² centres that error.
	y = Mul(y, FMA(Neg(x), y, 2+guessError*guessError/2))
	r := FMA(Neg(x), y, 1)
	y = FMA(y, FMA(r, r, r), y)
	if x.Width == W64 {
		y = FMA(y, FMA(Neg(x), y, 1), y)
	}
	return Rare(rootUnusual(Abs(x)), Canonical(Div(1, x)), y)
}

// fastSqrt and fastRsqrt take [roughSquareRoots]. Where x is tiny or huge, they use the machine's root and quotient.
//
// Error budget of FastSqrt, in ULP:
//
//	                                           float32  float64
//	the fit of (1+r)**(-1/2)                      0.40     0.01
//	half the rounding of x·y                      0.26     0.25
//	rounding r, and evaluating the correction     0.10     0.00
//	the last rounding                             0.50     0.50
//	total                                         1.26     0.76
//
// Error budget of FastRsqrt, in ULP:
//
//	                                                 float32  float64
//	the fit of (1+r)**(-1/2)                            0.40     0.01
//	half the rounding of x·y                            0.50     0.50
//	rounding r, and evaluating the correction           0.05     0.00
//	the last rounding                                   0.50     0.50
//	total                                               1.45     1.01
//	tiny or huge x: a rounded root, then a quotient     1.50     1.50
func fastSqrt(x Float) Float {
	root, _ := roughSquareRoots(Rare(rootUnusual(x), 1, x))
	return Rare(rootUnusual(x), Canonical(Sqrt(x)), root)
}

func fastRsqrt(x Float) Float {
	_, inverse := roughSquareRoots(Rare(rootUnusual(x), 1, x))
	return Rare(rootUnusual(x), Canonical(Div(1, Sqrt(x))), inverse)
}

// roughSquareRoots returns √x = x·y·(1+r)**(-1/2) and 1/√x = y·(1+r)**(-1/2), for an [inverseRoot] y.
// It takes r from the rounded x·y, which leaves half of that rounding in each.
func roughSquareRoots(x Float) (root, inverse Float) {
	e := guessInverseSqrt(x)
	if x.Width == W64 {
		e = e.improved(3, 5.1e-5)
	}
	root = Mul(x, e.y)
	r, terms := FMA(root, e.y, -1), ByWidth(x.Width, 4, 3)
	return e.corrected(root, r, terms), e.corrected(e.y, r, terms)
}
