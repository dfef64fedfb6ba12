package defs

import (
	"fmt"
	"math/bits"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A saturating function is odd, has a slope near 1 at 0, and rounds to 1 from limit on.
//
// It is one polynomial for each piece of [0, limit], with as many pieces as a table in registers has
// entries. They widen as floats do: the leading bits of 1 + scale·|x| name the piece. Each is
// expanded at an anchor c where f(c) needs no low part, so f(c+t) = f(c) + t·q(t).
// The first is t + t·q(t).
type saturating struct {
	of      string // the formula
	limit   float64
	binades int // that 1 + scale·|x| runs through; a power of two
	terms   int // of q
}

func (s saturating) at(x Float) Float {
	w := x.Width
	pieces := ByWidth(w, 32, 16)
	perBinade := pieces / s.binades
	scale := w.Round((Pow2(s.binades) - 1.01) / s.limit)
	start := func(j int) float64 {
		return (Pow2(j/perBinade)*float64(perBinade+j%perBinade)/float64(perBinade) - 1) / scale
	}

	anchors, values, rows := make([]float64, pieces), make([]float64, pieces), make([][]float64, pieces)
	for j := range pieces {
		row := (j + w.MaxExp()*perBinade) % pieces // the exponent of 1 is part of the index
		anchors[row], values[row], rows[row] = s.piece(w, start(j), start(j+1))
	}

	a := Min(Abs(x), s.limit)
	index := Shr(Bits(FMA(a, scale, 1)), w.FractionBits()-bits.TrailingZeros(uint(perBinade)))
	t := Sub(a, Lookup(anchors, index))
	q := piecewise(t, rows, index)
	base := Select(Equal(t, a), a, Lookup(values, index))
	return Rare(IsNaN(x), NaN, Copysign(FMA(t, q, base), x))
}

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
