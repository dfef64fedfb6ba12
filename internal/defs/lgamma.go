package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Lgamma() *Function {
	return define(Function{
		Name: "Lgamma", Family: SpecialFamily, Device: "lgamma", Doc: "the natural logarithm of |Gamma(x)|",
		Body: unary(lgamma), MaxULP: 2, Exact: "lgamma(x)", OftenAt: []float64{1},
		Special: []string{
			"Lgamma(1) = 0", "Lgamma(2) = 0", "Lgamma(±0) = +Inf", "Lgamma(x) = +Inf for whole x < 0",
			"Lgamma(±Inf) = +Inf", "Lgamma(NaN) = NaN",
		},
	})
}

func (Catalog) LgammaSign() *Function {
	return define(Function{
		Name: "LgammaSign", Family: SpecialFamily, Device: "lgamma_r", Doc: "Lgamma(x) and the sign of Gamma(x), -1 or 1",
		Body: func(c *Call) {
			x := c.Float("x")
			c.SetFloat("dst", lgamma(x))
			c.SetInt("sign", Int32, gammaSign(x))
		},
		MaxULP: 2, Exact: "lgamma(x), when(x > 0, 1, when(frac(x) < 0, copysign(1, sinpi(x)), 0))", OftenAt: []float64{1},
		Special: []string{
			"LgammaSign(1) = 0, 1", "LgammaSign(2) = 0, 1", "LgammaSign(±0) = +Inf, 0", "LgammaSign(x) = +Inf, 0 for whole x < 0",
			"LgammaSign(+Inf) = +Inf, 1", "LgammaSign(-Inf) = +Inf, 0", "LgammaSign(NaN) = NaN, 0",
		},
	})
}

// lgamma returns log|Γ(x)|, on the pieces of [gamma]. To keep a small relative error, it takes out the
// zeros at 1 and 2 as well as the pole. For a = |x| and a fitted curve s, log Γ(a) is factor·cofactor + rest:
//
//	-1 · log a + s(a)                for a < 3/4,
//	(a - 1) · s(a)                   for a < 3/2,
//	(a - 2) · s(a)                   up to the last piece, which starts at 7 (float64: 6.5),
//	(a - 1/2) · (log a - 1) + s(a)   from there on.
//
// A negative x is reflected as in gamma. Where the two terms then cancel, [lgammaNearZero] takes over.
//
// Error budget of Lgamma and LgammaSign, in ULP, at a = 1.5 for float64, and where a float32 has no bit for 1/2:
//
//	                     float32  float64
//	the fit of s, there     0.00     0.18
//	evaluating s            0.00     0.76
//	rounding the rest       0.00     0.25
//	rounding a - 1/2        0.94     0.00
//	the last rounding       0.50     0.50
//	total                   1.44     1.69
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
	nearZero := gammaReflects(x).And(Less(x, -2)).And(Less(Abs(reflected), 1))
	reflected = Rare(nearZero, lgammaNearZero(x), reflected)
	regular := Less(0, x).And(Less(x, Inf)).Or(betweenPoles(x))
	special := Select(regular, y, Select(IsNaN(x), NaN, Inf))
	return Rare(unusual, Rare(gammaReflects(x), reflected, special), y)
}

// gammaSign returns the sign of Γ(x), or 0 at a pole or a NaN.
func gammaSign(x Float) Int {
	sign := Select(Greater(x, 0), 1, Select(betweenPoles(x), Copysign(1, sineSign(x)), 0))
	return Bits(Rare(logUnusual(x), FromBits(ToInt(sign)), FromBits(Bits(x).Const(1))))
}
