package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// wave returns the function of a ≥ besselFar as a modulus times the sine of a phase. With u = 1/a,
//
//	√(2u/π)·(1 + m(u²)) · sin θ,  θ = a - shift·π/4 + u·p(u²).
func (b bessel) wave(a Float) Float {
	w := a.Width
	a = Max(a, besselFar-0.25) // keeps the lanes that are not used off the rare paths
	u := Div(1, a)
	phase := b.mendedAtZeros(b.phase(a, u), a, u)
	v, s, rest := phase.waveTerms("sinpi(j/16)", "cospi(j/16)")
	sine := fastTwoFMA(s, phase.r.hi, v)
	sine.lo = Add(sine.lo, rest)

	// The rounding errors of the root join m: to first order, they are half of 1 - a·root²/c.
	c := fit.Value(w, "2/pi")
	root := Sqrt(Mul(u, c))
	product := twoProduct(a, root)
	residual := FMA(Neg(product.lo), root, FMA(Neg(product.hi), root, c))
	modulus := fmt.Sprintf("hypot(j%d(x), y%[1]d(x))*sqrt(x/%x)-1", b.order, c)
	m := FMA(residual, 0.5/c, polynomial(Mul(u, u), inInverseSquare(modulus, "1", ByWidth(w, 4, 12))))

	y := FMA(root, sine.hi, Mul(root, FMA(m, sine.rounded(), sine.lo)))
	return MulSign(y, FromBits(phase.halfTurns()))
}

// inInverseSquare is the fit of a formula of x ≥ besselFar by a polynomial in 1/x².
func inInverseSquare(of, weight string, terms int) fit.Minimax {
	return fit.Minimax{Of: fit.At(of, "1/sqrt(x)"), Weight: fit.At(weight, "1/sqrt(x)"), Hi: 1 / (besselFar * besselFar), Terms: terms}
}

// phaseCorrection returns the coefficients of p. The first is that of Hankel's expansion, -1/8 or 3/8.
func (b bessel) phaseCorrection(w Width) []float64 {
	lead := float64(4*b.order*b.order-1) / 8
	p := fmt.Sprintf("x*remainder(atan2(y%d(x), j%[1]d(x))-x+%d*pi/4, 2*pi)", b.order, 2*b.order+1)
	rest := inInverseSquare(fmt.Sprintf("x*x*(%s-(%v))", p, lead), "1", ByWidth(w, 5, 15))
	return append([]float64{lead}, rest.Coefficients(w)...)
}

// phase returns θ. The first term of p is taken in two words, so that the error is only about u³ last places of 1/2.
func (b bessel) phase(a, u Float) angle {
	w := a.Width
	p, square := b.phaseCorrection(w), Mul(u, u)
	tail := Mul(u, FMA(square, evaluate(square, p[1:]), Mul(FMA(Neg(a), u, 1), p[0])))

	// The high word shares its last place with π/16, and so turns the angle without a rounding.
	hi := Nearest(FMA(u, p[0], tail), 1, w.FractionBits()+3).Value
	lo := Add(FMA(u, p[0], Neg(hi)), tail)

	step, reduced := fit.Parts(w, "pi/16", 2), reduceAngle(a)
	n := Nearest(Add(reduced.r.hi, hi), angleSteps/math.Pi, 0)
	return angle{
		steps: ISub(IAdd(reduced.steps, n.Index), b.shift*angleSteps/4),
		r:     wide{Add(reduced.r.hi, FMA(n.Value, -step[0], hi)), Add(reduced.r.lo, FMA(n.Value, -step[1], lo))},
	}
}

// mendedAtZeros replaces a phase that is so near a multiple of π that its error would be over half an ULP of its sine.
func (b bessel) mendedAtZeros(phase angle, a, u Float) angle {
	const lowWordsReach = 0x1p-21 // below here the roundings of float32's low words count
	margin := FMA(Mul(u, u), Add(u, u), lowWordsReach)
	nearZero := Less(Abs(phase.r.hi), margin).AndNot(AnyBits(phase.steps, angleSteps-1))
	if a.Width == W64 {
		return rareAngle(nearZero.And(Less(a, besselZerosEnd)), b.phaseFromZeros(a, u), phase)
	}
	// The sums in [bessel.phase] are not exact for a large angle.
	return rareAngle(nearZero.Or(largeAngle(a)), b.phaseInFloat64(a), phase)
}

// phaseInFloat64 returns θ for a float32 a. None lies so near a zero that the error of float64 would count.
func (b bessel) phaseInFloat64(a Float) angle {
	phase := b.phase(a.To(W64), Div(1, a.To(W64)))
	r := phase.r.rounded()
	hi := r.To(W32)
	return angle{phase.steps.To(W32), wide{hi, Sub(r, hi.To(W64)).To(W32)}}
}

// besselZerosEnd is how far the float64 tables of zeros reach.
const besselZerosEnd = 51

// phaseFromZeros returns θ for a float64 a that is next to a zero z, where θ is exactly kπ.
// With d = a - z and v = 1/z, and as u - v = -d·u·v,
//
//	θ = kπ + d + (u·p(u²) - v·p(v²)) = kπ + d + d·g,
//	g = -u·v·(p(u²) + v·(u+v)·(p(u²) - p(v²))/(u² - v²)).
//
// That last quotient is a polynomial in v², whose coefficients are the steps of Horner's rule for p(u²).
// So nothing cancels.
func (b bessel) phaseFromZeros(a, u Float) angle {
	const entries = 16
	first := b.nearestZero(besselFar + math.Pi/2)
	firsts, seconds, inverses := make([]float64, entries), make([]float64, entries), make([]float64, entries)
	for k := first; k < first+entries; k++ {
		words := b.zero(k).words(W64)
		firsts[k%entries], seconds[k%entries], inverses[k%entries] = words[0], words[1], 1/words[0]
	}
	k := Nearest(FMA(a, 1/math.Pi, -float64(b.shift)/4), 1, 0).Index
	d, v := distanceFromZero(Sub(a, Lookup(firsts, k)), Lookup(seconds, k)), Lookup(inverses, k)

	c := b.phaseCorrection(W64)
	p, quotient := a.Const(c[len(c)-1]), a.Const(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		if p = FMA(p, Mul(u, u), c[i]); i > 0 {
			quotient = FMA(quotient, Mul(v, v), p)
		}
	}
	g := Mul(Mul(Neg(u), v), FMA(Mul(v, Add(u, v)), quotient, p))
	r := fastTwoFMA(d.hi, g, d.hi)
	return angle{Shl(k, 4), wide{r.hi, Add(r.lo, d.lo)}}
}
