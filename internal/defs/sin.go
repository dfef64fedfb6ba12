package defs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Sin", Family: CoreFamily, Device: "sin", Doc: "the sine of x, in radians",
	Body: unary(sin), MaxULP: 1, Limit: 1, Exact: "sin(x)",
	Special: []string{"Sin(±0) = ±0", "Sin(±Inf) = NaN", "Sin(NaN) = NaN"},
	Typical: []Range{{Lo: -100, Hi: 100}},
	Hard:    hardAngle,
})

var _ = define(Function{
	Name: "Cos", Family: CoreFamily, Device: "cos", Doc: "the cosine of x, in radians",
	Body: unary(cos), MaxULP: 1, Limit: 1, Exact: "cos(x)",
	Special: []string{"Cos(±0) = 1", "Cos(±Inf) = NaN", "Cos(NaN) = NaN"},
	Typical: []Range{{Lo: -100, Hi: 100}},
	Hard:    hardAngle,
})

func sin(x Float) Float {
	a := reduceAngle(x)
	return finiteOnly(x, MulSign(a.wave("sinpi(j/16)", "cospi(j/16)"), FromBits(Xor(a.halfTurns(), Bits(x)))))
}

func cos(x Float) Float {
	a := reduceAngle(x)
	return finiteOnly(x, MulSign(a.wave("cospi(j/16)", "-sinpi(j/16)"), FromBits(a.halfTurns())))
}

// wave evaluates the sinusoid that has the given value V and slope S at jπ/16, half turns aside:
//
//	V·cos r + S·sin r = V + S·r + r²·(V·c(r²) + S·r·s(r²)).
func (a angle) wave(value, slope string) Float {
	r := a.r.hi
	w := r.Width
	valueHi, valueLo := fit.TableParts(w, value, angleSteps)
	v, s := Lookup(valueHi, a.steps), Lookup(fit.Table(w, slope, angleSteps), a.steps)

	square := Mul(r, r)
	radius, terms := ByWidth(w, 0.0105, 0.00965), ByWidth(w, 2, 4)
	cosine := polynomial(square, fit.Minimax{Of: "(cos(sqrt(x))-1)/x", Weight: "2*x", Hi: radius, Terms: terms})
	sine := polynomial(square, fit.Minimax{Of: "(sin(sqrt(x))/sqrt(x)-1)/x", Weight: "x", Hi: radius, Terms: terms})

	linear := fastTwoFMA(s, r, v)
	low := Add(linear.lo, FMA(s, a.r.lo, Lookup(valueLo, a.steps)))
	return Add(linear.hi, FMA(square, FMA(Mul(s, r), sine, Mul(v, cosine)), low))
}

// finiteOnly returns y, or NaN where the angle x is not finite.
func finiteOnly(x, y Float) Float { return Rare(largeAngle(x), Select(IsFinite(x), y, NaN), y) }

func hardAngle(r *rand.Rand, w Width) []float64 {
	zero := math.Round(magnitude(r, 0, w.FractionBits()-4)) * math.Pi / 2
	// Of all float64 values, this one is nearest to a multiple of π/2.
	const closest = 6381956970095103 * 0x1p797
	return []float64{eitherSign(r, oneOf(r, zero, near(r, zero, 8), zero+uniform(r, -0.3, 0.3), uniform(r, 0, 4),
		magnitude(r, 10, w.MaxExp()), oneOf(r, closest, 2*closest, 1.23e300, zero, zero, zero)))}
}
