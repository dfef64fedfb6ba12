package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Atan() *Function {
	return define(Function{
		Name: "Atan", Family: ElementaryFamily, Device: "atan", Doc: "the arctangent of x, in radians",
		Body: unary(inRadians.atan), MaxULP: 1, Monotonic: Rising, Exact: "atan(x)", OftenAt: []float64{0},
		Special: []string{"Atan(±0) = ±0", "Atan(±Inf) = ±Pi/2", "Atan(NaN) = NaN"},
	})
}

func (Catalog) AtanPi() *Function {
	return define(Function{
		Name: "AtanPi", Family: ElementaryFamily, Device: "atanpi", Doc: "the arctangent of x, divided by Pi",
		Body: unary(inHalfTurns.atan), MaxULP: 1, Limit: 0.5, Monotonic: Rising, Exact: "atanpi(x)",
		Special: []string{"AtanPi(±0) = ±0", "AtanPi(±1) = ±0.25", "AtanPi(±Inf) = ±0.5", "AtanPi(NaN) = NaN"},
	})
}

// atan cuts up |x| into 16 pieces, two to a binade. Each has a point c whose arctangent needs
// no low word, a [fit.Anchor], and the first has c = 0. Then
//
//	atan|x| = atan c + t + t³·p(t²),  t = (|x| - c)/(1 + c·|x|).
//
// Unless c is zero, and t exact, t is so small beside the result that it needs no low word either.
//
// The last piece is so flat that the result would go up and down with the roundings of t, if its numerator
// and its denominator both grew. So that piece has a huge c, and a numerator that shrinks: see [angleUnit.lastAnchor].
//
// Error budget of Atan and AtanPi, in ULP, at the start of a piece:
//
//	                                float32  float64
//	the fit of p, there                0.01     0.02
//	rounding t and its denominator     0.30     0.30
//	rounding t + t³·p(t²)              0.13     0.13
//	the last rounding                  0.50     0.50
//	total                              0.94     0.95
func (u angleUnit) atan(x Float) Float {
	const (
		pieces = 16
		// The edges lie above the powers of two, so that t is small where the result's last place halves.
		start         = 0x1.ap-5
		largestSquare = 0.0124 // of t
	)
	w := x.Width
	pieceBits := w.FractionBits() - 1
	edge := func(j int) float64 { return w.Value(w.Bits(start) + uint64(j)<<pieceBits) }
	tangents, angles := make([]float64, pieces), make([]float64, pieces)
	for j := 1; j < pieces-1; j++ {
		middle := math.Tan((math.Atan(edge(j)) + math.Atan(edge(j+1))) / 2)
		tangents[j], angles[j] = fit.Anchor{Of: u.name("atan") + "(x)", Lo: 0.998 * middle, Hi: 1.002 * middle}.Point(w)
	}
	tangents[pieces-1], angles[pieces-1] = u.lastAnchor(w)
	index := Shr(ISub(Bits(Clamp(Abs(x), start, edge(pieces-1))), w.Bits(start)), pieceBits)

	a := Abs(x)
	c, anchor := Lookup(tangents, index), Lookup(angles, index)
	t := Div(Sub(a, c), FMA(c, a, 1))
	square := Mul(t, t)
	series := u.series(square, "atan", largestSquare, ByWidth(w, 3, 6))

	y := Add(anchor, FMA(Mul(t, square), series, t))
	if u == inHalfTurns {
		scale := wideConst(t, magnifiedRadian)
		y = FMA(FMA(t, scale.hi, Mul(t, FMA(square, series, scale.lo))), 1.0/magnification, anchor)
	}
	flat := Pow2(w.FractionBits() + 2) // from here on a right angle serves
	right := Copysign(math.Pi/2/u.radians(), x)
	return Rare(Beyond(x, flat), Select(IsNaN(x), NaN, right), Copysign(y, x))
}

// lastAnchor returns a huge c and its arctangent. In radians that is the last float below a right angle.
// In half turns the right angle is itself a float, and c is so large as to stand for infinity.
func (u angleUnit) lastAnchor(w Width) (c, angle float64) {
	if u == inHalfTurns {
		return 0x1p70, 0.5
	}
	angle = w.Round(math.Pi / 2)
	if angle > math.Pi/2 {
		angle = w.Value(w.Bits(angle) - 1)
	}
	return fit.Value(w, fmt.Sprintf("tan(%x)", angle)), angle
}
