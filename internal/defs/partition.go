package defs

import (
	"fmt"
	"math/bits"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A partition cuts the range of x into pieces for [partition.curve] to fit. The pieces widen as the gaps
// between floats do, as each is named by the leading bits of key = scale·x + offset: the low bits of
// its exponent and the high bits of its fraction. So finding the piece takes one FMA and one shift.
type partition struct {
	x, key          Float
	scale, offset   float64
	lowest, binades int  // the key runs from 2**lowest through so many binades, a power of two
	pieces          int  // a power of two, and no fewer than the binades
	endless         bool // the last piece reaches infinity
	centered        bool // a piece that starts at 0 is expanded about its middle too
}

// mostPieces is the length of the longest table that stays in registers.
func mostPieces(w Width) int { return ByWidth(w, 32, 16) }

// geometric cuts up [2**lowest, 2**(lowest+binades)).
func geometric(x Float, lowest, binades, pieces int) partition {
	return partition{x: x, key: x, scale: 1, lowest: lowest, binades: binades, pieces: pieces}
}

// widening cuts up [0, limit).
func widening(x Float, limit float64, binades int) partition {
	return scaledBy(x, x.Width.Round((Pow2(binades)-1)/limit), binades)
}

// scaledBy cuts up x ≥ 0 by the key 1 + scale·x, for as long as that is below 2**binades.
func scaledBy(x Float, scale float64, binades int) partition {
	return partition{x: x, key: FMA(x, scale, 1), scale: scale, offset: 1, binades: binades, pieces: mostPieces(x.Width)}
}

// halfLine cuts up [0, limit) and stretches the last piece to infinity.
func halfLine(x Float, limit float64) partition {
	p := widening(x, limit, 4)
	p.endless = true
	return p
}

// monotonic returns the partition for a curve that must be monotonic, and whose slope shrinks as x leaves 0.
// In x·q(x), a step of x can be a smaller share of x than the rounding of q is of q, so that
// the product goes back. About the middle, either both factors shrink, or the steps are twice as coarse.
func (p partition) monotonic() partition {
	p.centered = true
	return p
}

// firstKey returns the least key of piece j.
func (p partition) firstKey(j int) float64 {
	perBinade := p.pieces / p.binades
	return Pow2(p.lowest+j/perBinade) * float64(perBinade+j%perBinade) / float64(perBinade)
}

// start returns the least x of piece j.
func (p partition) start(j int) float64 { return (p.firstKey(j) - p.offset) / p.scale }

// index returns the place in a table of the piece that has the key.
func (p partition) index(key Float) Int {
	return Shr(Bits(key), key.Width.FractionBits()-bits.TrailingZeros(uint(p.pieces/p.binades)))
}

// row returns that place for piece j. The low bits of the exponent are part of it.
func (p partition) row(j int) int {
	return (j + (p.x.Width.MaxExp()+p.lowest)*p.pieces/p.binades) % p.pieces
}

// below reports whether the piece of x lies below an edge between pieces.
// As the key is rounded, that is not quite x < edge.
func (p partition) below(edge float64) Mask { return Less(p.key, float64(p.scale*edge)+p.offset) }

// inLast reports whether x is in the last piece.
func (p partition) inLast() Mask { return GreaterEq(p.key, p.firstKey(p.pieces-1)) }

// A target is a formula to fit, with the weight of its error as in [fit.Minimax].
type target struct{ of, weight string }

// relatively is the target of a small relative error.
func relatively(formula string) target { return target{formula, "1/(" + formula + ")"} }

// absolutely is the target of a small absolute error.
func absolutely(formula string) target { return target{formula, "1"} }

// curve approximates a function whose formula may differ from one piece [lo, hi) to the next.
// The result is a coarse number. Its high word is a constant for the piece, a multiple of 2**-12. Its low word
// is a polynomial in the distance from the piece's middle, or in 1/x for a piece that reaches infinity.
func (p partition) curve(terms int, on func(lo, hi float64) target) wide {
	w, n := p.x.Width, p.pieces
	x, key := p.x, p.key
	centers, levels, rows := make([]float64, n), make([]float64, n), make([][]float64, n)
	for j := range n {
		lo, hi := p.start(j), p.start(j+1)
		f := on(lo, hi)
		if p.endless && j == n-1 {
			f = on(lo, Inf)
			f, lo, hi = target{fit.At(f.of, "1/x"), fit.At(f.weight, "1/x")}, 0, 1/lo
			x, key = Select(p.inLast(), Div(1, x), x), Min(key, p.firstKey(j))
		}
		row := p.row(j)
		centers[row], levels[row], rows[row] = f.expand(w, lo, hi, terms, lo > 0 || p.centered && j == 0)
	}
	index := p.index(key)
	return wide{Lookup(levels, index), piecewise(Sub(x, Lookup(centers, index)), rows, index, true)}
}

// expand fits level + p(x - center) on [lo, hi]. The center is the middle, or else 0,
// which keeps the difference exact in a piece that starts there.
func (f target) expand(w Width, lo, hi float64, terms int, aboutMiddle bool) (center, level float64, p []float64) {
	middle := W32.Round((lo + hi) / 2)
	if aboutMiddle {
		center = middle
	}
	level = fit.Value(w, onCoarseGrid(fit.At(f.of, fmt.Sprintf("%x", middle)), 12))
	shifted := fmt.Sprintf("%x+x", center)
	return center, level, fit.Minimax{
		Of: fmt.Sprintf("%s-(%x)", fit.At(f.of, shifted), level), Weight: fit.At(f.weight, shifted),
		Lo: lo - center, Hi: hi - center, Terms: terms,
	}.Coefficients(w)
}
