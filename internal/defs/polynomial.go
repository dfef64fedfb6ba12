package defs

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// polynomial evaluates a fit at x.
func polynomial(x Float, m fit.Minimax) Float {
	c := m.Coefficients(x.Width)
	return horner(x, len(c), func(k int) Float { return x.Const(c[k]) })
}

func horner(x Float, terms int, coefficient func(k int) Float) Float {
	sum := coefficient(terms - 1)
	for k := terms - 2; k >= 0; k-- {
		sum = FMA(sum, x, coefficient(k))
	}
	return sum
}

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

	// A row is c, f(c), and the coefficients of q. The exponent of 1 rotates the rows.
	rows := make([][]float64, pieces)
	for j := range rows {
		rows[(j+w.MaxExp()*perBinade)%pieces] = s.piece(w, start(j), start(j+1))
	}

	a := Min(Abs(x), s.limit)
	index := Shr(Bits(FMA(a, scale, 1)), w.FractionBits()-bits.TrailingZeros(uint(perBinade)))
	t := Sub(a, Lookup(columnOf(rows, 0), index))
	q := horner(t, s.terms, func(k int) Float { return Lookup(columnOf(rows, 2+k), index) })
	base := Select(Equal(t, a), a, Lookup(columnOf(rows, 1), index))
	return Rare(IsNaN(x), NaN, Copysign(FMA(t, q, base), x))
}

func (s saturating) piece(w Width, lo, hi float64) []float64 {
	var c, value float64
	base := "x"
	if lo > 0 {
		c, value = fit.Anchor{Of: s.of, Lo: lo, Hi: hi}.Point(w)
		base = fit.At(s.of, fmt.Sprintf("%x", c))
	}
	shifted := fit.At(s.of, fmt.Sprintf("%x+x", c))
	q := fit.Minimax{Of: "(" + shifted + "-" + base + ")/x", Weight: "x/" + shifted, Lo: lo - c, Hi: hi - c, Terms: s.terms}
	return slices.Concat([]float64{c, value}, q.Coefficients(w))
}

func columnOf(rows [][]float64, k int) []float64 {
	column := make([]float64, len(rows))
	for j, row := range rows {
		column[j] = row[k]
	}
	return column
}
