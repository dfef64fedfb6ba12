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
})

func sinh(x Float) Float {
	const standIn = 64
	unusual := Beyond(x, ByWidth(x.Width, 86.0, 707))
	h := reduceHyperbolic(Rare(unusual, Min(Abs(x), expLimit(x.Width)), Abs(x)), unusual, standIn)
	head := fastTwoFMA(h.sum, h.r.hi, h.difference)
	small := Add(head.lo, FMA(h.lost, h.r.rounded(), Neg(h.lost)))
	tail := FMA(Mul(h.difference, h.square), h.even, FMA(h.sum, h.sinhLo, small))
	y := Copysign(Add(head.hi, tail), x)
	return Rare(unusual, Select(IsNaN(x), NaN, Scale(y, h.excess)), y)
}

// A hyperbolic is a = n·ln2 + r with a whole n, so that P = 2**n/2 and M = 2**-n/2 are exact, and
//
//	sinh a = P·e**r - M·e**-r = (P-M)·cosh r + (P+M)·sinh r.
type hyperbolic struct {
	r                    wide
	square, even, sinhLo Float // cosh r = 1 + square·even, and sinh r = r.hi + sinhLo
	sum, difference      Float // of P and M
	lost                 Float // the part of M that the sum loses; 1-r serves for its e**-r
	excess               Float // the exponent that far lanes leave out
}

// reduceHyperbolic lets a smaller n stand in, in the far lanes, where P might overflow and M has no effect.
func reduceHyperbolic(a Float, far Mask, standIn int) hyperbolic {
	const radius = 0.3468
	w := a.Width
	n := Nearest(a, math.Log2E, 0)
	ln2 := fit.Parts(w, "log(2)", 2)
	h := hyperbolic{r: wide{FMA(n.Value, -ln2[0], a), Mul(n.Value, -ln2[1])}, excess: Sub(n.Value, standIn)}
	r := h.r.rounded()
	h.square = Mul(r, r)
	series := func(of string) Float {
		return polynomial(h.square, fit.Minimax{Of: of, Weight: "x", Hi: radius * radius, Terms: ByWidth(w, 3, 5)})
	}
	h.even = series("(cosh(sqrt(x))-1)/x")
	h.sinhLo = FMA(Mul(r, h.square), series("(sinh(sqrt(x))/sqrt(x)-1)/x"), h.r.lo)

	p := Rare(far, Pow2(standIn-1), FromBits(Shl(IAdd(n.Index, w.MaxExp()-1), w.FractionBits())))
	m := FromBits(ISub(2*w.Bits(0.5), Bits(p)))
	h.sum = Add(p, m)
	kept := Sub(h.sum, p)
	h.difference, h.lost = Sub(p, kept), Sub(m, kept)
	return h
}
