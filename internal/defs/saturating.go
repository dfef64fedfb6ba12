package defs

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A saturating function f is odd, has a slope near 1 at 0, and rounds to 1 from limit on.
//
// It is one polynomial q for each piece of a [partition] of [0, limit]. Each is expanded at a point c
// of its piece where f(c) needs no low word, a [fit.Anchor]. With t = |x| - c, which is exact,
//
//	f(c + t) = f(c) + t·q(t).
//
// The first piece has c = 0 and f(t) = t + t·q(t), which keeps a small relative error near zero.
type saturating struct {
	of      string // the formula
	limit   float64
	binades int // that 1 + scale·|x| runs through; a power of two
	terms   int // of q
}

// at returns f(x).
func (s saturating) at(x Float) Float {
	w := x.Width
	a := Min(Abs(x), s.limit)
	// With 1 in place of 1.01, the limit itself would fall just past the last piece.
	p := scaledBy(a, w.Round((Pow2(s.binades)-1.01)/s.limit), s.binades)
	anchors, values, rows := make([]float64, p.pieces), make([]float64, p.pieces), make([][]float64, p.pieces)
	for j := range p.pieces {
		anchors[p.row(j)], values[p.row(j)], rows[p.row(j)] = s.piece(w, p.start(j), p.start(j+1))
	}

	index := p.index(p.key)
	t := Sub(a, Lookup(anchors, index))
	q := piecewise(t, rows, index, false)
	base := Select(Equal(t, a), a, Lookup(values, index)) // t = a only in the first piece
	return Rare(IsNaN(x), NaN, Copysign(FMA(t, q, base), x))
}

// piece returns c, f(c) and q for the piece [lo, hi).
func (s saturating) piece(w Width, lo, hi float64) (c, value float64, coefficients []float64) {
	base := "x"
	if lo > 0 {
		c, value = fit.Anchor{Of: s.of, Lo: lo, Hi: hi}.Point(w)
		base = fit.At(s.of, fmt.Sprintf("%x", c))
	}
	shifted := fit.At(s.of, fmt.Sprintf("%x+x", c))
	q := fit.Minimax{Of: "(" + shifted + "-" + base + ")/x", Weight: "x/" + shifted, Lo: lo - c, Hi: hi - c, Terms: s.terms}
	return c, value, q.Coefficients(w)
}
