package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Sin", Family: CoreFamily, Device: "sin", Doc: "the sine of x, in radians",
	Body: unary(sin), MaxULP: 1, Limit: 1, Exact: "sin(x)",
	Special: []string{"Sin(±0) = ±0", "Sin(±Inf) = NaN", "Sin(NaN) = NaN"},
})

var _ = define(Function{
	Name: "Cos", Family: CoreFamily, Device: "cos", Doc: "the cosine of x, in radians",
	Body: unary(cos), MaxULP: 1, Limit: 1, Exact: "cos(x)",
	Special: []string{"Cos(±0) = 1", "Cos(±Inf) = NaN", "Cos(NaN) = NaN"},
})

var _ = define(Function{
	Name: "Sincos", Family: ElementaryFamily, Device: "sincos", Doc: "the sine and the cosine of x, in radians",
	Note: "The results are those of Sin and Cos.",
	Body: sineAndCosine(sincos), MaxULP: 1, Limit: 1, Exact: "sin(x), cos(x)",
	Special: []string{"Sincos(±0) = ±0, 1", "Sincos(±Inf) = NaN, NaN", "Sincos(NaN) = NaN, NaN"},
})

func sineAndCosine(f func(x Float) (sin, cos Float)) func(*Call) {
	return func(c *Call) {
		sin, cos := f(c.Float("x"))
		c.SetFloat("sin", sin)
		c.SetFloat("cos", cos)
	}
}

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

// wave evaluates the sinusoid that has the given value V and slope S at jπ/16, half turns aside:
//
//	V·cos r + S·sin r = V + (S·r + S·(sin r - r) + V·(cos r - 1)).
//
// Rounding the bracket costs a quarter of a last place at most, unless adding V is exact.
func (a angle) wave(value, slope string) Float {
	r := a.r.hi
	square := Mul(r, r)
	sineTail := FMA(Mul(r, square), sineSeries(square), a.r.lo)
	cosineTail := Mul(square, cosineSeries(square))

	valueHi, valueLo := fit.TableParts(r.Width, value, angleSteps)
	v, s := Lookup(valueHi, a.steps), Lookup(fit.Table(r.Width, slope, angleSteps), a.steps)
	return Add(v, FMA(s, r, FMA(s, sineTail, FMA(v, cosineTail, Lookup(valueLo, a.steps)))))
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
