package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = fasterThan(rsqrtFunction, "native_rsqrt", 2, unary(fastRsqrt))

var _ = define(Function{
	Name: "FastSqrt", Family: FastFamily, Device: "native_sqrt", Doc: "the square root of x",
	Body: unary(fastSqrt), MaxULP: 2, Exact: "sqrt(x)",
	Special: []string{"FastSqrt(±0) = ±0", "FastSqrt(+Inf) = +Inf", "FastSqrt(x) = NaN for x < 0", "FastSqrt(NaN) = NaN"},
})

var _ = define(Function{
	Name: "FastRecip", Family: FastFamily, Device: "native_recip", Doc: "1/x",
	Body: unary(fastRecip), MaxULP: 2, Exact: "1/x",
	Special: []string{"FastRecip(±0) = ±Inf", "FastRecip(±Inf) = ±0", "FastRecip(NaN) = NaN"},
})

var _ = define(Function{
	Name: "FastDiv", Family: FastFamily, Device: "fast_dividef __fdividef fdividef", Doc: "x/y",
	Body: binary(func(x, y Float) Float { return RarelyNaN(Div(x, y)) }), MaxULP: 2, Exact: "x/y",
	Special: []string{"FastDiv(1, ±0) = ±Inf", "FastDiv(1, ±Inf) = ±0", "FastDiv(±0, ±0) = NaN", "FastDiv(±Inf, ±Inf) = NaN"},
})

// fastRecip takes a guess to 10 bits by Newton's method, to 29 by y·(1 + r + r²)
// with r = 1 - x·y, and on to 58 by Newton's again.
func fastRecip(x Float) Float {
	const guessError = 0.0506
	y := roughReciprocal(x)
	y = Mul(y, FMA(Neg(x), y, 2+guessError*guessError/2)) // which centres the error
	r := FMA(Neg(x), y, 1)
	y = FMA(y, FMA(r, r, r), y)
	if x.Width == W64 {
		y = FMA(y, FMA(Neg(x), y, 1), y)
	}
	return Rare(rootUnusual(Abs(x)), Canonical(Div(1, x)), y)
}

func fastSqrt(x Float) Float {
	root, _ := roughSquareRoots(Rare(rootUnusual(x), 1, x))
	return Rare(rootUnusual(x), Canonical(Sqrt(x)), root)
}

func fastRsqrt(x Float) Float {
	_, inverse := roughSquareRoots(Rare(rootUnusual(x), 1, x))
	return Rare(rootUnusual(x), Canonical(Div(1, Sqrt(x))), inverse)
}

// roughSquareRoots returns √x and 1/√x. It takes r from the rounded x·y, which leaves half of that rounding in each.
func roughSquareRoots(x Float) (root, inverse Float) {
	e := guessInverseSqrt(x)
	if x.Width == W64 {
		e = e.improved(3, 5.1e-5)
	}
	root = Mul(x, e.y)
	r, terms := FMA(root, e.y, -1), ByWidth(x.Width, 4, 3)
	return e.corrected(root, r, terms), e.corrected(e.y, r, terms)
}
