package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var _ = define(Function{
	Name: "Gamma", Family: SpecialFamily, Device: "tgamma", Doc: "the Gamma function of x",
	Body: unary(gamma), MaxULP: 2, KeepsExact: true, Exact: "gamma(x)",
	Special: []string{
		"Gamma(±0) = ±Inf", "Gamma(+Inf) = +Inf", "Gamma(x) = NaN for whole x < 0", "Gamma(-Inf) = NaN", "Gamma(NaN) = NaN",
	},
})

var _ = define(Function{
	Name: "Lgamma", Family: SpecialFamily, Device: "lgamma", Doc: "the natural logarithm of |Gamma(x)|",
	Note: lgammaNote,
	Body: unary(lgamma), MaxULP: 2, Exact: "lgamma(x)", ErrorScale: "x < 0",
	Special: []string{
		"Lgamma(1) = 0", "Lgamma(2) = 0", "Lgamma(±0) = +Inf", "Lgamma(x) = +Inf for whole x < 0",
		"Lgamma(±Inf) = +Inf", "Lgamma(NaN) = NaN",
	},
})

var _ = define(Function{
	Name: "LgammaSign", Family: SpecialFamily, Device: "lgamma_r", Doc: "Lgamma(x) and the sign of Gamma(x), -1 or 1",
	Note: lgammaNote,
	Body: func(c *Call) {
		x := c.Float("x")
		c.SetFloat("dst", lgamma(x))
		c.SetInt("sign", Int32, gammaSign(x))
	},
	MaxULP: 2, Exact: "lgamma(x), when(x > 0, 1, when(frac(x) < 0, copysign(1, sinpi(x)), 0))", ErrorScale: "x < 0",
	Special: []string{
		"LgammaSign(1) = 0, 1", "LgammaSign(2) = 0, 1", "LgammaSign(±0) = +Inf, 0", "LgammaSign(x) = +Inf, 0 for whole x < 0",
		"LgammaSign(+Inf) = +Inf, 1", "LgammaSign(-Inf) = +Inf, 0", "LgammaSign(NaN) = NaN, 0",
	},
})

const lgammaNote = "For x < 0, the error is in ULP of the larger of the result and 1."

// Both functions start from a = |x|, and take out what makes log Γ(a) hard to fit: its pole
// at 0, or its growth. What is left is a curve s on one partition. For x < 0 they reflect:
//
//	log|Γ(x)| = -log Γ(a) - log|a·sin(πx)/π|.
const (
	gammaPoleEdge    = 0.75 // the pieces below have the pole taken out
	stirlingResidual = "lgamma(x)-(x-0.5)*(log(x)-1)"
)

func gammaPartition(a Float) partition { return halfLine(a, 7.5) }

// gammaTiny is a magnitude below which Γ(x) = 1/x to well within the precision.
func gammaTiny(w Width) float64 { return Pow2(-w.FractionBits() - 8) }

// gamma is the exponential of
//
//	log Γ(a) = power·(log a - 1) + s(a),  with power = -1 near the pole and a - 1/2 elsewhere.
func gamma(x Float) Float {
	w := x.Width
	unusual := Outside(x, gammaTiny(w), ByWidth(w, 35.0, 171))
	a := Rare(unusual, Clamp(Abs(x), gammaTiny(w), ByWidth(w, 50.0, 200)), x)
	p := gammaPartition(a)
	s := p.curve(ByWidth(w, 5, 14), func(lo, _ float64) target {
		if lo < gammaPoleEdge {
			return absolutely("lgamma(1+x)-1")
		}
		return absolutely(stirlingResidual)
	})
	power, log := Select(p.below(gammaPoleEdge), -1, Sub(a, 0.5)), logMinus(a, a.Const(1))
	s.lo = FMA(power, log.lo, s.lo)

	reflected, usual := s.addCoarse(logReflector(x)).neg(), []Float{power, s.hi, s.lo}
	terms := RareAll(unusual, RareAll(gammaReflects(x), []Float{Neg(power), reflected.hi, reflected.lo}, usual), usual)
	fraction, n := coarseExp(terms[0], log.hi, wide{terms[1], terms[2]})

	y := scaleAnywhere(fraction, n)
	y = Select(Greater(x, 0), y, Select(betweenPoles(x), Copysign(y, sineSign(x)), NaN))
	return Rare(unusual, Select(Less(Abs(x), gammaTiny(w)), Div(1, x), y), n.Scale(fraction))
}

// lgamma takes out the zeros at 1 and 2 as well. It is factor·cofactor + rest:
//
//	-1·log a + s(a)                 near the pole,
//	(a - 1)·s(a) or (a - 2)·s(a)    up to the last piece,
//	(a - 1/2)·(log a - 1) + s(a)    in that piece.
func lgamma(x Float) Float {
	const betweenZeros = 1.5
	w := x.Width
	unusual := logUnusual(x)
	a := Rare(unusual, Abs(x), x)
	p := gammaPartition(a)
	s := p.curve(ByWidth(w, 6, 14), func(lo, hi float64) target {
		switch {
		case lo < gammaPoleEdge:
			return target{"lgamma(1+x)", "1/lgamma(x)"}
		case lo < betweenZeros:
			return relatively("lgamma(x)/(x-1)")
		case hi < Inf:
			return relatively("lgamma(x)/(x-2)")
		}
		return target{stirlingResidual, "0.5"}
	})
	nearPole, large := p.below(gammaPoleEdge), p.inLast()
	hasLog := nearPole.Or(large)
	factor := Select(nearPole, -1, Sub(a, Select(large, 0.5, Select(p.below(betweenZeros), 1, 2))))
	cofactor := selectWide(hasLog, logMinus(x, Select(large, 1, 0)), s)
	rest := FMA(factor, cofactor.lo, Select(hasLog, s.rounded(), 0))
	y := FMA(factor, cofactor.hi, rest)

	product := twoProduct(factor, cofactor.hi)
	reflected := Neg(wide{product.hi, Add(product.lo, rest)}.add(logReflector(x)).rounded())
	regular := Less(0, x).And(Less(x, Inf)).Or(betweenPoles(x))
	special := Select(regular, y, Select(IsNaN(x), NaN, Inf))
	return Rare(unusual, Rare(gammaReflects(x), reflected, special), y)
}

func gammaSign(x Float) Int {
	sign := Select(Greater(x, 0), 1, Select(betweenPoles(x), Copysign(1, sineSign(x)), 0))
	return Bits(Rare(logUnusual(x), FromBits(ToInt(sign)), FromBits(Bits(x).Const(1))))
}

// logMinus returns log|x| - k for a small whole k, accurately enough to be multiplied by x.
func logMinus(x, k Float) wide {
	a := reduceLog(x)
	rest := a.withoutLinearTerm(ByWidth(x.Width, 4, 9))
	sum := fastTwoSum(Sub(rest.hi, k), a.r)
	return wide{sum.hi, Add(sum.lo, rest.lo)}
}

// betweenPoles reports whether x is negative and not whole.
func betweenPoles(x Float) Mask { return Less(x, Min(Round(x, num.ToPositiveInf), 0)) }

// gammaReflects leaves out the tiny x, for which |Γ(x)| = Γ(|x|) serves.
func gammaReflects(x Float) Mask { return betweenPoles(x).And(Less(x, -gammaTiny(x.Width))) }

// sineSign returns a number with the sign of sin(πx).
func sineSign(x Float) Float { return FMA(Round(Mul(x, 0.5), num.ToNearestEven), -2, x) }

// logReflector returns log|x·sin(πx)/π| as a coarse number. With f the distance to a whole number,
//
//	|sin(πx)|/π = f·(1 + f²·(c + p(f²))),  c ≈ -π²/6.
func logReflector(x Float) wide {
	w := x.Width
	f := Sub(x, Round(x, num.ToNearestEven))
	square := twoProduct(f, f)
	c := onCoarseGrid("-pi*pi/6", 12)
	slope := wide{x.Const(fit.Value(w, c)), polynomial(square.hi, fit.Minimax{
		Of: "(sinpi(sqrt(x))/(pi*sqrt(x))-1)/x-" + c, Weight: "1.6*x", Hi: 0.25, Terms: ByWidth(w, 4, 8),
	})}
	drop := square.mul(slope)
	sinc := fastTwoSum(x.Const(1), drop.hi)
	sinc.lo = Add(sinc.lo, drop.lo)

	reflector := sinc.normalized().mul(twoProduct(x, f))
	log := coarseLog(Abs(reflector.hi))
	return wide{log.hi, Add(log.lo, Div(reflector.lo, reflector.hi))}
}
