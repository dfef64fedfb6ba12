package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func (Catalog) Gamma() *Function {
	return define(Function{
		Name: "Gamma", Family: SpecialFamily, Device: "tgamma", Doc: "the Gamma function of x",
		Body: unary(gamma), MaxULP: 2, KeepsExact: true, Exact: "gamma(x)",
		Special: []string{
			"Gamma(±0) = ±Inf", "Gamma(+Inf) = +Inf", "Gamma(x) = NaN for whole x < 0", "Gamma(-Inf) = NaN", "Gamma(NaN) = NaN",
		},
	})
}

// gamma returns Γ(x) as the exponential of its logarithm. For a = |x|, taking out the pole at 0
// or the growth of Stirling's formula leaves a smooth curve s, which is fitted piece by piece:
//
//	log Γ(a) = power·(log a - 1) + s(a),  power = -1 for a < 3/4, and a - 1/2 otherwise.
//
// A negative x takes a rare path, by the reflection formula:
//
//	log|Γ(x)| = -log Γ(a) - log|a·sin(πa)/π|.
//
// The terms reach several hundred, and their absolute error becomes the relative error of the result.
// So they are coarse numbers, which [coarseExp] sums exactly as it reduces them.
//
// Error budget of Gamma, in ULP, for x > 0:
//
//	                                 float32  float64
//	all the fits, together              0.13     0.12
//	roundings in the terms of log Γ     0.01     0.18
//	roundings in the exponential        0.07     0.11
//	the last rounding                   0.50     0.50
//	total                               0.71     0.91
//
// Error budget of Gamma, in ULP, for x < 0, halfway between poles:
//
//	                              float32  float64
//	all the fits, there              0.13     0.36
//	roundings in the reflection      0.24     0.29
//	roundings in s and the sum       0.03     0.03
//	roundings in the exponential     0.07     0.01
//	the last rounding                0.50     0.50
//	total                            0.97     1.19
//	near x = -173                       -     1.25
func gamma(x Float) Float {
	w := x.Width
	finiteBelow := ByWidth(w, 35.0, 171)    // Γ overflows from 35.04 or 171.62 on
	outOfRangeFrom := ByWidth(w, 50.0, 200) // here Γ(a) is infinite, and Γ(-a) is zero even beside a pole
	unusual := Outside(x, gammaTiny(w), finiteBelow)
	a := Rare(unusual, Clamp(Abs(x), gammaTiny(w), outOfRangeFrom), x)

	p := gammaPartition(a)
	s := p.curve(ByWidth(w, 5, 14), func(lo, _ float64) target {
		if lo < gammaPoleEdge {
			return absolutely("lgamma(1+x)-1")
		}
		return absolutely(stirlingResidual)
	})
	power, log := Select(p.below(gammaPoleEdge), -1, Sub(a, 0.5)), logMinus(a, a.Const(1))
	s.lo = FMA(power, log.lo, s.lo) // so that log Γ(a) = power·log.hi + s

	reflected, usual := s.addCoarse(logReflector(x)).neg(), []Float{power, s.hi, s.lo}
	terms := RareAll(unusual, RareAll(gammaReflects(x), []Float{Neg(power), reflected.hi, reflected.lo}, usual), usual)
	power, s = terms[0], wide{terms[1], terms[2]}

	fraction, n := coarseExp(power, log.hi, s)

	y := scaleAnywhere(fraction, n)
	y = Select(Greater(x, 0), y, Select(betweenPoles(x), Copysign(y, sineSign(x)), NaN))
	return Rare(unusual, Select(Less(Abs(x), gammaTiny(w)), Div(1, x), y), n.Scale(fraction))
}

const (
	gammaPoleEdge    = 0.75 // the pieces below have the pole taken out
	stirlingResidual = "lgamma(x)-(x-0.5)*(log(x)-1)"
)

// gammaPartition cuts up a by the leading bits of 1 + 2a, which puts edges at 3/4 and 3/2, where the formulas change.
func gammaPartition(a Float) partition { return halfLine(a, 7.5) }

// gammaTiny is a magnitude below which 1/x serves for Γ(x) = 1/x - 0.577..., to within 1/200 of a last place.
func gammaTiny(w Width) float64 { return Pow2(-w.FractionBits() - 8) }

// logMinus returns log|x| - k for a small whole k. It is more accurate than [coarseLog], as it will be
// multiplied by up to 200: the polynomial is longer, and r is added into the high word.
func logMinus(x, k Float) wide {
	a := reduceLog(x)
	rest := a.withoutLinearTerm(ByWidth(x.Width, 4, 9))
	sum := fastTwoSum(Sub(rest.hi, k), a.r)
	return wide{sum.hi, Add(sum.lo, rest.lo)}
}

// betweenPoles reports whether x is negative and not whole.
func betweenPoles(x Float) Mask { return Less(x, Min(Round(x, num.ToPositiveInf), 0)) }

// gammaReflects reports whether x needs the reflection formula. For a tiny x, |Γ(x)| = Γ(|x|) serves.
func gammaReflects(x Float) Mask { return betweenPoles(x).And(Less(x, -gammaTiny(x.Width))) }

// sineSign returns a number with the sign of sin(πx), which Γ has for x < 0: x less the nearest even number.
func sineSign(x Float) Float { return FMA(Round(Mul(x, 0.5), num.ToNearestEven), -2, x) }

// logReflector returns log|x·sin(πx)/π| as a coarse number. With f = x less the nearest whole number,
//
//	|sin(πx)|/π = |f|·(1 + f²·(c + p(f²))),  c ≈ -π²/6.
//
// The product with x is formed in double words, hi + lo, and its logarithm is log|hi| + lo/hi.
// The bracket is at least 2/π, so an error in p counts with the weight 1.6·f².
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
