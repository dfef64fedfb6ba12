package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Atan2() *Function {
	return define(Function{
		Name: "Atan2", Family: CoreFamily, Device: "atan2", Doc: "the angle of the point (x, y), in [-Pi, Pi]",
		Body:   func(c *Call) { c.SetFloat("dst", atan2(c.Float("y"), c.Float("x"))) },
		MaxULP: 1, Exact: "atan2(y, x)", OftenAt: []float64{0, 0},
		Special: []string{
			"Atan2(±0, x) = ±0 for x > 0 or x = +0, and ±Pi for x < 0 or x = -0",
			"Atan2(y, ±0) = Pi/2 with the sign of y, for y other than zero",
			"Atan2(y, +Inf) = 0 with the sign of y, for finite y",
			"Atan2(y, -Inf) = Pi with the sign of y, for finite y",
			"Atan2(±Inf, x) = ±Pi/2 for finite x, ±Pi/4 for x = +Inf, and ±3Pi/4 for x = -Inf",
			"Atan2(y, x) = NaN if either is NaN",
		},
	})
}

func (Catalog) Atan2Pi() *Function {
	return define(Function{
		Name: "Atan2Pi", Family: ElementaryFamily, Device: "atan2pi", Doc: "the angle of the point (x, y) divided by Pi, in [-1, 1]",
		Body:   func(c *Call) { c.SetFloat("dst", inHalfTurns.atan2(c.Float("y"), c.Float("x"))) },
		MaxULP: 1, Limit: 1, Exact: "atan2pi(y, x)",
		Special: []string{
			"Atan2Pi(±0, x) = ±0 for x > 0 or x = +0, and ±1 for x < 0 or x = -0",
			"Atan2Pi(y, ±0) = 0.5 with the sign of y, for y other than zero",
			"Atan2Pi(y, +Inf) = 0 with the sign of y, for finite y",
			"Atan2Pi(y, -Inf) = 1 with the sign of y, for finite y",
			"Atan2Pi(±Inf, x) = ±0.5 for finite x, ±0.25 for x = +Inf, and ±0.75 for x = -Inf",
			"Atan2Pi(y, x) = NaN if either is NaN",
		},
	})
}

func atan2(y, x Float) Float { return inRadians.atan2(y, x) }

// atan2 finds the angle atan(a/b) in the first octant, where a is the smaller of |x| and |y|, and b the larger.
// The magnitude of the result is that of this angle plus a base of 0, -1, +1 or -2 right angles:
//
//	atan(a/b),  π/2 - atan(a/b),  π/2 + atan(a/b),  π - atan(a/b).
//
// Error budget of Atan2, Atan2Pi and CArg, in ULP, for a/b near 0.09:
//
//	                                             float32  float64
//	the fit of atan t, there                        0.01     0.01
//	rounding the numerator and denominator of t     0.21     0.21
//	rounding atan t                                 0.13     0.13
//	the last rounding                               0.50     0.50
//	total                                           0.85     0.85
//	where the remainder of t underflows             1.00     1.00
//
// A remainder that underflows keeps its sign, so the correction moves t the right way, by one last place at most.
func (u angleUnit) atan2(y, x Float) Float {
	w := x.Width
	steep := ILess(Bits(Abs(x)), Bits(Abs(y)))
	a, b := Select(steep, Abs(x), Abs(y)), Select(steep, Abs(y), Abs(x))

	// A tiny b would make the remainder underflow, and a huge one the denominator overflow.
	tiny := ByWidth(w, 0x1p-80, 0x1p-900)
	unusual := Outside(b, tiny, Pow2(w.MaxExp()-4))
	if u == inHalfTurns {
		// Even a tiny quotient needs its remainder, which must not underflow.
		unusual = unusual.Or(Less(a, tiny))
	}
	// Those lanes are scaled by a power of two. Where b is zero or infinite, a/b becomes 0/1, or 1/1 for two infinities.
	factor := Select(Less(b, ByWidth(w, 0x1p40, 0x1p800)), ByWidth(w, 0x1p80, 0x1p200), 0x1p-8)
	degenerate := Less(0, b).And(Less(b, Inf)).Not()
	scaled := RareAll(unusual, []Float{
		Select(degenerate, Select(Equal(a, Inf), 1, 0), Mul(a, factor)),
		Select(degenerate, 1, Mul(b, factor)),
	}, []Float{a, b})

	right := u.rightAngle(w)
	flat := whereNegative(x, -2*right)
	base := Select(steep, MulSign(x.Const(-right), x), flat)
	angle := Copysign(u.atanRatio(scaled[0], scaled[1], base), y)
	return Rare(unusual, Select(Unordered(x, y), NaN, angle), angle)
}

// atanRatio returns base + atan(a/b), for 0 ≤ a ≤ b and a multiple base of the rightAngle:
//
//	atan(a/b) = atan c + atan t,  t = (a - c·b)/(b + c·a).
//
// The difference of the encodings of b and a approximates log2(b/a), and picks c with no division:
// one of four to a binade, and 0 for the last piece. Each atan c lies on the angleGrid, so it adds to
// the base exactly. The quotient t is corrected by its remainder.
func (u angleUnit) atanRatio(a, b, base Float) Float {
	const (
		pieces, perBinadeBits = 16, 2
		slack                 = 0.086  // the error of that logarithm: the largest log2(1+f) - f for f in [0, 1]
		largestSquare         = 0.0065 // of t
	)
	w := a.Width
	tangents, angles := make([]float64, pieces), make([]float64, pieces)
	for j := range pieces - 1 {
		lo, hi := math.Exp2(-float64(j+1)/4-slack), min(1, math.Exp2(-float64(j)/4+slack))
		middle := math.Sqrt(math.Atan(lo)*math.Atan(hi)) / u.radians()
		angles[j], tangents[j] = fit.Anchor{Of: u.name("tan") + "(x)", Lo: 0.99 * middle, Hi: middle, Grid: angleGrid(w)}.Point(w)
	}
	index := IMin(Shr(ISub(Bits(b), Bits(a)), w.FractionBits()-perBinadeBits), pieces-1)

	c := Lookup(tangents, index)
	numerator, denominator := FMA(Neg(c), b, a), FMA(c, a, b)
	t := Div(numerator, denominator)
	remainder := FMA(Neg(t), denominator, numerator)
	anchor := Add(base, Lookup(angles, index))
	square := Mul(t, t)
	series := u.series(square, "atan", largestSquare, ByWidth(w, 2, 5))
	if u == inRadians {
		low := FMA(remainder, roughReciprocal(denominator), rightAngleError(base))
		return Add(anchor, Add(t, FMA(Mul(t, square), series, low)))
	}
	scale := wideConst(t, magnifiedRadian)
	low := Mul(Mul(remainder, magnification/math.Pi), roughReciprocal(denominator))
	return FMA(FMA(t, scale.hi, FMA(t, FMA(square, series, scale.lo), low)), 1.0/magnification, anchor)
}
