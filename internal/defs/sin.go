package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Sin() *Function {
	return define(Function{
		Name: "Sin", Family: CoreFamily, Device: "sin", Doc: "the sine of x, in radians",
		Body: unary(sin), MaxULP: 1, Limit: 1, Exact: "sin(x)", OftenAt: []float64{0},
		Special: []string{"Sin(±0) = ±0", "Sin(±Inf) = NaN", "Sin(NaN) = NaN"},
	})
}

func (Catalog) Cos() *Function {
	return define(Function{
		Name: "Cos", Family: CoreFamily, Device: "cos", Doc: "the cosine of x, in radians",
		Body: unary(cos), MaxULP: 1, Limit: 1, Exact: "cos(x)",
		Special: []string{"Cos(±0) = 1", "Cos(±Inf) = NaN", "Cos(NaN) = NaN"},
	})
}

func (Catalog) Sincos() *Function {
	return define(Function{
		Name: "Sincos", Family: ElementaryFamily, Device: "sincos", Doc: "the sine and the cosine of x, in radians",
		Note: "The results are those of Sin and Cos.",
		Body: sineAndCosine(sincos), MaxULP: 1, Limit: 1, Exact: "sin(x), cos(x)", OftenAt: []float64{0},
		Special: []string{"Sincos(±0) = ±0, 1", "Sincos(±Inf) = NaN, NaN", "Sincos(NaN) = NaN, NaN"},
	})
}

func sineAndCosine(f func(x Float) (sin, cos Float)) func(*Call) {
	return func(c *Call) {
		sin, cos := f(c.Float("x"))
		c.SetFloat("sin", sin)
		c.SetFloat("cos", cos)
	}
}

// sincos reduces |x| to an [angle], jπ/16 + r and a number of half turns, which give the sign.
// Tables hold the value V of the function at jπ/16, in two words, and its slope S, in one. Then
//
//	V·cos r + S·sin r = V + (S·r + S·(sin r - r) + V·(cos r - 1)).
//
// At the zeros of the function V is 0 and S is ±1, so the result is as accurate as r. Rounding the
// bracket costs a quarter of a last place, except where it is as large as the result, and adding V is exact.
//
// Error budget of Sin, Cos and Sincos, in ULP, beside a zero, for j = ±1:
//
//	                                    float32  float64
//	S in one word, and the fits, there     0.41     0.05
//	evaluating the two series              0.04     0.02
//	rounding the bracket                   0.50     0.25
//	adding V                               0.00     0.50
//	total                                  0.95     0.82
func sincos(x Float) (sin, cos Float) {
	a := reduceAngle(x)
	return finiteOnly(x, MulSign(a.sin(), x)), finiteOnly(x, a.cos())
}

func sin(x Float) Float {
	y, _ := sincos(x)
	return y
}

func cos(x Float) Float {
	_, y := sincos(x)
	return y
}

func (a angle) sin() Float {
	return MulSign(a.wave("sinpi(j/16)", "cospi(j/16)"), FromBits(a.halfTurns()))
}

func (a angle) cos() Float {
	return MulSign(a.wave("cospi(j/16)", "-sinpi(j/16)"), FromBits(a.halfTurns()))
}

// wave evaluates the formula at [sincos], given those of V and S for each j.
func (a angle) wave(value, slope string) Float {
	v, s, rest := a.waveTerms(value, slope)
	return Add(v, FMA(s, a.r.hi, rest))
}

// waveTerms returns the high word of V, and S, and what the formula adds to V + S·r.
func (a angle) waveTerms(value, slope string) (v, s, rest Float) {
	r := a.r.hi
	square := Mul(r, r)
	sineTail := FMA(Mul(r, square), sineSeries(square), a.r.lo)
	cosineTail := Mul(square, cosineSeries(square))

	valueHi, valueLo := fit.TableParts(r.Width, value, angleSteps)
	v, s = Lookup(valueHi, a.steps), Lookup(fit.Table(r.Width, slope, angleSteps), a.steps)
	return v, s, FMA(s, sineTail, FMA(v, cosineTail, Lookup(valueLo, a.steps)))
}

// sineSeries returns (sin r - r)/r³ from r², for the r of an angle.
func sineSeries(square Float) Float {
	w := square.Width
	return polynomial(square, fit.Minimax{Of: "(sin(sqrt(x))/sqrt(x)-1)/x", Weight: "x", Hi: largestSquare(w), Terms: ByWidth(w, 2, 4)})
}

// cosineSeries returns (cos r - 1)/r² from r², for the r of an angle.
func cosineSeries(square Float) Float {
	w := square.Width
	return polynomial(square, fit.Minimax{Of: "(cos(sqrt(x))-1)/x", Weight: "2*x", Hi: largestSquare(w), Terms: ByWidth(w, 2, 4)})
}

// finiteOnly returns y, or NaN where the angle x is not finite.
func finiteOnly(x, y Float) Float { return Mend(largeAngle(x), Select(IsFinite(x), y, NaN), y) }
