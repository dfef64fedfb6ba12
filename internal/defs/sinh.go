package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Sinh() *Function {
	return define(Function{
		Name: "Sinh", Family: ElementaryFamily, Device: "sinh", Doc: "the hyperbolic sine of x",
		Body: unary(sinh), MaxULP: 1, Monotonic: Rising, Exact: "sinh(x)",
		Special: []string{"Sinh(±0) = ±0", "Sinh(±Inf) = ±Inf", "Sinh(NaN) = NaN"},
	})
}

// sinh takes |x| = n·log 2 + r with a whole n, so that P = 2**n/2 and M = 2**-n/2 are exact, and
//
//	sinh|x| = P·e**r - M·e**-r = (P-M)·cosh r + (P+M)·sinh r.
//
// The leading part, (P-M) + (P+M)·r, is kept in two words, and the rest of both series is added to
// its low word. For n = 0 this is the series of sinh r, so a small x needs no path of its own.
//
// Error budget of Sinh, in ULP, where n changes from 0 to 1:
//
//	                               float32  float64
//	the fits of cosh r and sinh r     0.01     0.05
//	rounding r and r²                 0.06     0.12
//	evaluating the two series         0.13     0.13
//	summing the small terms           0.15     0.15
//	the last rounding                 0.50     0.50
//	total                             0.85     0.95
func sinh(x Float) Float {
	const standIn = 64 // any n would serve at which M is lost and P is finite
	unusual := largeExponent(x)
	h := reduceHyperbolic(Rare(unusual, Min(Abs(x), expLimit(x.Width)), Abs(x)), unusual, standIn)
	head := fastTwoFMA(h.sum, h.r.hi, h.difference)
	small := Add(head.lo, FMA(h.lost, h.r.rounded(), Neg(h.lost)))
	tail := FMA(Mul(h.difference, h.square), h.even, FMA(h.sum, h.sinhLo, small))
	y := Copysign(Add(head.hi, tail), x)
	return Rare(unusual, Select(IsNaN(x), NaN, Scale(y, h.excess)), y)
}

// A hyperbolic holds the terms of the formula at [sinh].
type hyperbolic struct {
	r                    wide
	square, even, sinhLo Float // cosh r = 1 + square·even, and sinh r = r.hi + sinhLo
	sum, difference      Float // of P and M
	lost                 Float // the part of M that rounding those loses; it is so small that 1-r serves for its e**-r
	excess               Float // the exponent that far lanes leave out
}

// reduceHyperbolic reduces a = |x|. In the far lanes P might overflow, and M has no effect. There it
// takes P for n = standIn, and leaves it to the caller to scale the result by 2**excess.
func reduceHyperbolic(a Float, far Mask, standIn int) hyperbolic {
	const radius = 0.3468 // just over log(2)/2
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

	// P and M are built from their exponent fields.
	p := Rare(far, Pow2(standIn-1), FromBits(Shl(IAdd(n.Index, w.MaxExp()-1), w.FractionBits())))
	m := FromBits(ISub(2*w.Bits(0.5), Bits(p)))
	h.sum = Add(p, m)
	kept := Sub(h.sum, p)
	h.difference, h.lost = Sub(p, kept), Sub(m, kept)
	return h
}
