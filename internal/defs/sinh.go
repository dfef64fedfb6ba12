package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Sinh", Family: ElementaryFamily, Device: "sinh", Doc: "the hyperbolic sine of x",
	Body: unary(sinh), MaxULP: 1, Exact: "sinh(x)",
	Special: []string{"Sinh(±0) = ±0", "Sinh(±Inf) = ±Inf", "Sinh(NaN) = NaN"},
	Typical: []Range{{Lo: -10, Hi: 10}},
	Hard:    hardNearOrFar,
})

// sinh takes |x| = n·ln2 + r with a whole n, so that P = 2**n/2 and M = 2**-n/2 are exact, and
//
//	sinh|x| = P·e**r - M·e**-r = (P-M)·cosh r + (P+M)·sinh r.
//
// The part of M that P+M loses is taken apart, with 1-r for e**-r.
func sinh(x Float) Float {
	const radius = 0.3468
	w := x.Width
	unusual := Beyond(x, ByWidth(w, 86.0, 707))
	a := Rare(unusual, Min(Abs(x), expLimit(w)), Abs(x))

	n := Nearest(a, math.Log2E, 0)
	ln2 := fit.Parts(w, "log(2)", 2)
	split := wide{FMA(n.Value, -ln2[0], a), Mul(n.Value, -ln2[1])}
	r := split.rounded()
	square := Mul(r, r)
	even := polynomial(square, fit.Minimax{Of: "(cosh(sqrt(x))-1)/x", Weight: "x", Hi: radius * radius, Terms: ByWidth(w, 3, 5)})
	odd := polynomial(square, fit.Minimax{Of: "(sinh(sqrt(x))/sqrt(x)-1)/x", Weight: "x", Hi: radius * radius, Terms: ByWidth(w, 3, 5)})
	sinhLo := FMA(Mul(r, square), odd, split.lo)

	// Where P might overflow, M has no effect, and a smaller n stands in.
	const standIn = 64
	p := Rare(unusual, Pow2(standIn-1), FromBits(Shl(IAdd(n.Index, w.MaxExp()-1), w.FractionBits())))
	m := FromBits(ISub(2*w.Bits(0.5), Bits(p)))
	sum := Add(p, m)
	kept := Sub(sum, p)
	difference, lost := Sub(p, kept), Sub(m, kept)

	head := fastTwoFMA(sum, split.hi, difference)
	tail := FMA(Mul(difference, square), even, FMA(sum, sinhLo, Add(head.lo, FMA(lost, r, Neg(lost)))))
	y := Copysign(Add(head.hi, tail), x)
	return Rare(unusual, Select(IsNaN(x), NaN, Scale(y, Sub(n.Value, standIn))), y)
}
