package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// lgammaSplit is how far below a pole the result is least, near enough. It parts the two zeros between that pole and the next.
const lgammaSplit = 0.6

// lgammaNearZero returns log|Γ(x)| for x < -2, where that is below 1 in magnitude.
//
// There is a [zero] z on each side of the pole -n, about 1/n! away from it. From n = 10 on (float64: 18) that is too
// near for any float to have such a result, so a table holds all that matter. As 1/Γ is smooth even at the poles,
//
//	log|Γ(x)| = -log(1 + h),  h = 1/|Γ(x)| - 1 = (x - z)·c(t),
//
// where t is the distance from the first word of z. The cofactor c is a line, which is evaluated exactly, plus a small polynomial.
func lgammaNearZero(x Float) Float {
	const firstZero = 4 // as the two between -n and -n-1 have the numbers 2n and 2n+1
	w := x.Width
	entries := ByWidth(w, 16, 32)
	zeros, lines, curves := make([][]float64, entries), make([][]float64, entries), make([][]float64, entries)
	for k := firstZero; k < firstZero+entries; k++ {
		zeros[k%entries], lines[k%entries], curves[k%entries] = fitLgammaZero(w, k)
	}
	n := Round(Neg(x), num.ToZero)
	k := Nearest(FMA(n, 2, Select(Less(Add(x, n), -lgammaSplit), 1, 0)), 1, 0).Index
	at := func(rows [][]float64, column int) Float { return Lookup(columnOf(rows, column), k) }

	t := Sub(x, at(zeros, 0))
	d := distanceFromZero(t, at(zeros, 1))
	d.lo = Sub(d.lo, at(zeros, 2))
	c := twoProduct(at(lines, 1), t).add(wide{at(lines, 0), piecewise(t, curves, k, false)})
	h := d.mul(c.normalized())

	sum := twoSum(x.Const(1), h.hi)
	return Neg(logOperand{wide: wide{sum.hi, Add(sum.lo, h.lo)}}.log())
}

// fitLgammaZero returns the words of zero number k, and the coefficients of the two parts of its cofactor.
func fitLgammaZero(w Width, k int) (words, line, curve []float64) {
	// The zero lies in the given direction from its pole, with so much room before the split.
	n := k / 2
	pole, direction, room := float64(-n), -1.0, lgammaSplit
	if k%2 == 1 {
		pole, direction, room = pole-1, 1, 1-lgammaSplit
	}
	z := zero(fmt.Sprintf("lgammazero(%v+(%v)/gamma(%v))", pole, direction, 1-pole))
	words = z.words(w)

	// 1/|Γ| grows about as the distance from the pole does, so these ends take in its values from 1/e to e.
	// The interval is never tiny, as the higher coefficients would then be huge.
	distance := math.Abs(words[0] - pole + words[1])
	inner := pole - words[0] + float64(direction*distance/5)
	outer := pole - words[0] + direction*min(max(3.6*distance, 1.0/64), room+0.001)

	sign := 2*(n%2) - 1 // of Γ
	cofactor := relatively(fit.At(z.dividedOut(fmt.Sprintf("%d/gamma(x)-1", sign)), fmt.Sprintf("%x+x", words[0])))
	m := fit.Minimax{Of: cofactor.of, Weight: cofactor.weight, Lo: min(inner, outer), Hi: max(inner, outer), Terms: 2}
	line = m.Coefficients(w)
	m.Of, m.Terms = fmt.Sprintf("%s-(%x)-(%x)*x", m.Of, line[0], line[1]), ByWidth(w, 8, 14)
	return words, line, m.Coefficients(w)
}
