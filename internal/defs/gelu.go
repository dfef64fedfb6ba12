package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) GELU() *Function {
	return define(Function{
		Name: "GELU", Family: CompositeFamily, Doc: "x * NormCDF(x), the Gaussian error linear unit",
		Note: "This is the exact function, and not the approximation by Tanh.",
		Body: unary(gelu), MaxULP: 3, TieBreak: tiesUpward, Exact: "when(x == -inf, -0, x*erfc(-x/sqrt(2))/2)",
		Special: []string{"GELU(±0) = ±0", "GELU(+Inf) = +Inf", "GELU(-Inf) = -0", "GELU(NaN) = NaN"},
	})
}

// gelu finds the shortfall h(a) = a·Φ(-a) for a = |x|, as on either side of zero
//
//	x·Φ(x) = max(x, -0) - h(a).
//
// Float32 fits h piece by piece. Float64 takes it as the bell exp(-a²/2) times a fitted factor.
// Few inputs lie beyond 10. There h is too small to change a positive x, and [farShortfall] serves a negative one.
//
// Error budget of GELU, in ULP, in the last pieces for float32, and just below zero for float64:
//
//	                             float32  float64
//	the fits, there                 0.94     0.04
//	evaluating the piece            0.82     1.71
//	the bell, with its rounding     0.00     0.62
//	the last rounding               0.50     0.50
//	total                           2.26     2.87
func gelu(x Float) Float {
	w := x.Width
	unusual, positive := Beyond(x, geluFar), Max(NegZero, x)
	var y Float
	if w == W32 {
		h := shortfallByPieces(Abs(x))
		y = FMA(Neg(h.t), h.q, Sub(positive, h.atAnchor))
	} else {
		a := Rare(unusual, 0, Abs(x)) // as underflow is slow on Intel's cores
		fraction, n := bell(a)
		y = FMA(Neg(shortfallOverBell(a)), n.Scale(fraction), positive)
	}

	vanishes := ByWidth(w, 14.4, 38.6) // where h rounds to zero
	inTail := Less(-vanishes, x).And(LessEq(x, -geluFar))
	extreme := Rare(inTail, Neg(farShortfall(Clamp(Neg(x), geluFar, vanishes))), Select(IsNaN(x), NaN, positive))
	return Rare(unusual, extreme, y)
}

// geluFar is the magnitude at which the pieces end.
const geluFar = 10.03125

// shortfallByPieces fits h itself, and needs no exponential. That keeps a small relative error only if h changes by
// a small factor within a piece. So the pieces narrow as h falls faster: piece j is where a·(a + 2.5)/4 rounds to j.
// With 32 of them the factor is at most 6. A float64 table has too few entries.
func shortfallByPieces(a Float) expansion {
	const linear, unit = 2.5, 4
	start := func(j int) float64 { return (math.Sqrt(linear*linear+4*unit*max(float64(j)-0.5, 0)) - linear) / 2 }
	pieces := make([]interval, mostPieces(a.Width))
	for j := range pieces {
		pieces[j] = interval{start(j), start(j + 1)}
	}
	// As in [Nearest], a large term does the rounding, and leaves j in the low bits.
	index := Bits(FMA(a, Add(a, linear), 1.5*unit*Pow2(a.Width.FractionBits())))
	return expandInPieces("x*erfc(x/sqrt(2))/2", a, pieces, index, 7)
}

// shortfallOverBell returns h(a)/exp(-a²/2), which varies slowly.
func shortfallOverBell(a Float) Float {
	p := widening(a, geluFar+0.01, 4)
	pieces := make([]interval, p.pieces)
	for j := range pieces {
		pieces[p.row(j)] = interval{p.start(j), p.start(j + 1)}
	}
	e := expandInPieces("x*erfcx(x/sqrt(2))/2", a, pieces, p.index(p.key), 12)
	return FMA(e.t, e.q, e.atAnchor)
}

// bell returns exp(-a²/2) as fraction·2**floor(n). What the square loses in rounding joins the remainder.
func bell(a Float) (fraction Float, n Step) {
	half := Mul(a, -0.5)
	exponent := FMA(half, a, -0x1p-100)  // which keeps it from underflow, and is taken out with the rounding
	n = Nearest(exponent, math.Log2E, 2) // so that a table fits in one AVX2 register
	r := Add(baseE.remainder(exponent, n), FMA(half, a, Neg(exponent)))
	return expFraction(n, r, baseE.expSlopeOf(8, n, r)), n
}

// farShortfall returns h(a) for a large a, as exp(-a²/2 + g), where g is near -log √(2π) and a polynomial in 1/a².
func farShortfall(a Float) Float {
	const level = -0.921875 // a coarse number near g
	g := polynomial(Div(1, Mul(a, a)), fit.Minimax{
		Of: fmt.Sprintf("log(erfcx(1/sqrt(2*x))/(2*sqrt(x)))-(%v)", level), Weight: "1", Hi: 1 / (geluFar * geluFar), Terms: ByWidth(a.Width, 4, 10),
	})
	fraction, n := coarseExp(Mul(a, -0.5), a, wide{a.Const(level), g})
	return Scale(fraction, n.Value)
}

// An expansion is f(c + t) = f(c) + t·q(t), about a [fit.Anchor] c, as in a [saturating] function.
type expansion struct{ atAnchor, t, q Float }

type interval struct{ lo, hi float64 }

// expandInPieces expands a formula in pieces[index], which holds x, with a q of so many terms.
// The formula is 0 at 0, which is the anchor of the first piece.
func expandInPieces(of string, x Float, pieces []interval, index Int, terms int) expansion {
	w, n := x.Width, len(pieces)
	anchors, values, rows := make([]float64, n), make([]float64, n), make([][]float64, n)
	for j, p := range pieces {
		if p.lo > 0 {
			anchors[j], values[j] = fit.Anchor{Of: of, Lo: p.lo, Hi: p.hi}.Point(w)
		}
		c := anchors[j]
		atAnchor, shifted := fit.At(of, fmt.Sprintf("%x", c)), fit.At(of, fmt.Sprintf("%x+x", c))
		q := fit.Minimax{Of: "(" + shifted + "-" + atAnchor + ")/x", Weight: "x/(" + shifted + ")", Lo: p.lo - c, Hi: p.hi - c, Terms: terms}
		rows[j] = q.Coefficients(w)
	}
	t := Sub(x, Lookup(anchors, index))
	return expansion{Lookup(values, index), t, piecewise(t, rows, index, false)}
}
