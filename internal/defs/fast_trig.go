package defs

import (
	"fmt"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) FastSin() *Function {
	return define(Function{
		Name: "FastSin", Family: FastFamily, Device: "native_sin __sinf", Doc: "the sine of x, in radians",
		Body: unary(fastSin), MaxULP: 3.5, Limit: 1, Exact: "sin(x)",
		Special: []string{"FastSin(±0) = ±0", "FastSin(±Inf) = NaN", "FastSin(NaN) = NaN"},
	})
}

func (Catalog) FastCos() *Function {
	return define(Function{
		Name: "FastCos", Family: FastFamily, Device: "native_cos __cosf", Doc: "the cosine of x, in radians",
		Body: unary(fastCos), MaxULP: 3.5, Limit: 1, Exact: "cos(x)",
		Special: []string{"FastCos(±0) = 1", "FastCos(±Inf) = NaN", "FastCos(NaN) = NaN"},
	})
}

func (Catalog) FastSincos() *Function {
	return define(Function{
		Name: "FastSincos", Family: FastFamily, Device: "__sincosf", Doc: "the sine and the cosine of x, in radians",
		Note: "The last places may differ from those of FastSin and FastCos.",
		Body: sineAndCosine(fastSincos), MaxULP: 3.5, Limit: 1, Exact: "sin(x), cos(x)",
		Special: []string{"FastSincos(±0) = ±0, 1", "FastSincos(±Inf) = NaN, NaN", "FastSincos(NaN) = NaN, NaN"},
	})
}

func (Catalog) FastTan() *Function {
	return define(Function{
		Name: "FastTan", Family: FastFamily, Device: "__tanf", Doc: "the tangent of x, in radians",
		Body: unary(fastTan), MaxULP: 3.5, Exact: "tan(x)",
		Special: []string{"FastTan(±0) = ±0", "FastTan(±Inf) = NaN", "FastTan(NaN) = NaN"},
	})
}

// fastSin needs no table. It takes r = x - nπ in one word, and a polynomial over a whole half turn:
//
//	sin x = (-1)**n · (r + r³·p(r²)).
//
// Error budget of FastSin, in ULP, where the result is near 1:
//
//	                     float32  float64
//	the fit of p, there     0.28     1.58
//	rounding r              0.06     0.11
//	evaluating r³·p(r²)     1.21     1.14
//	the last rounding       0.50     0.50
//	total                   2.05     3.33
//	for a result of 1       2.06        -
func fastSin(x Float) Float {
	n := Nearest(x, 1/math.Pi, 0)
	y := halfWave(subtractMultiple(x, n.Value, "pi"), n.Index)
	return unlessLarge(x, []Float{y}, MulSign(reduceHugeAngle(Abs(x)).sin(), x))[0]
}

// fastCos is [fastSin] for cos x = (-1)**n·sin((n + ½)π - |x|).
//
// Error budget of FastCos, in ULP, at x = 0.57 for float32, and near 0 for float64:
//
//	                     float32  float64
//	the fit of p, there     0.13     1.58
//	rounding r              1.08     0.17
//	evaluating r³·p(r²)     0.45     1.14
//	the last rounding       0.50     0.50
//	total                   2.16     3.39
func fastCos(x Float) Float {
	// As in [Nearest], but the shift holds the ½. The sum must not fall below the power of two.
	shift := Pow2(x.Width.FractionBits()) - 0.5
	sum := FMA(Max(Abs(x), 1), 1/math.Pi, shift)
	y := halfWave(subtractMultiple(Neg(Abs(x)), Sub(shift, sum), "pi"), Bits(sum))
	return unlessLarge(x, []Float{y}, reduceHugeAngle(Abs(x)).cos())[0]
}

// halfWave returns (-1)**n·sin r, for |r| about π/2 at most.
//
// The result never passes 1, though nothing clamps it. The constant subtracted from the fitted function, and the
// end of the fit's interval, are tuned for that: with the roundings of Horner's rule, the float nearest to π/2
// gives 1, and a search of all those around it finds nothing larger.
func halfWave(r Float, n Int) Float {
	w := r.Width
	c := fit.Minimax{
		Of:     "(sin(sqrt(x))/sqrt(x)-1)/x-" + ByWidth(w, "0x3p-30", "0x1p-58"),
		Weight: "x*sqrt(x)/sin(sqrt(x))", Hi: ByWidth(w, 2.51, 2.488), Terms: ByWidth(w, 4, 7),
	}.Coefficients(w)
	square, series := Mul(r, r), r.Const(c[len(c)-1])
	for _, coefficient := range slices.Backward(c[:len(c)-1]) {
		series = FMA(series, square, coefficient)
	}
	r = FromBits(Xor(Bits(r), Shl(n, int(w)-1)))
	return FMA(positiveZeroProduct(r, square), series, r)
}

// fastSincos is [sincos] with r and V in one word each: V·(cos r - 1) + (S·sin r + V).
//
// Error budget of FastSincos, in ULP, beside a zero, for j = ±1:
//
//	                                          float32  float64
//	V and S in one word, and the fits, there     0.51     0.67
//	rounding r                                   0.56     0.50
//	rounding sin r                               0.50     0.50
//	rounding the bracket                         1.00     1.00
//	the last rounding                            0.50     0.50
//	total                                        3.07     3.17
func fastSincos(x Float) (sin, cos Float) {
	w := x.Width
	steps, r := reduceAngleRoughly(x)
	square := Mul(r, r)
	sine := FMA(positiveZeroProduct(r, square), sineSeries(square), r)
	cosineTail := positiveZeroProduct(square, cosineSeries(square))

	sines := slices.Clone(fit.Table(w, "sinpi(j/16)", angleSteps))
	sines[0] = NegZero
	s, c := Lookup(sines, steps), Lookup(fit.Table(w, "cospi(j/16)", angleSteps), steps)
	wave := func(value, slope Float) Float {
		return MulSign(FMA(value, cosineTail, FMA(slope, sine, value)), FromBits(angle{steps: steps}.halfTurns()))
	}
	huge := reduceHugeAngle(Abs(x))
	both := unlessLarge(x, []Float{wave(s, c), wave(c, Neg(s))}, MulSign(huge.sin(), x), huge.cos())
	return both[0], both[1]
}

// fastTan is [tan] in single words, with no correction of the quotient.
//
// Error budget of FastTan, in ULP, beside a pole:
//
//	                   float32  float64
//	rounding r, twice     2.00     2.00
//	rounding t            1.00     1.00
//	the last rounding     0.50     0.50
//	total                 3.50     3.50
func fastTan(x Float) Float {
	steps, r := reduceAngleRoughly(x)
	square := Mul(r, r)
	t := FMA(Mul(r, square), tangentSeries(square), r)
	p, q := tangentAsRatio(steps)
	y := Div(FMA(q, t, p), FMA(Neg(p), t, q))
	return unlessLarge(x, []Float{y}, MulSign(reduceHugeAngle(Abs(x)).tan(), x))[0]
}

// reduceAngleRoughly is [reduceAngle] for x itself, if it is not a largeAngle, with r in one word.
func reduceAngleRoughly(x Float) (steps Int, r Float) {
	n := Nearest(x, angleSteps/math.Pi, 0)
	return n.Index, subtractMultiple(x, n.Value, "pi/16")
}

// subtractMultiple returns x - n·period, with the period in three words.
// They are rounded down, and so all positive, which keeps the sign of a zero x.
func subtractMultiple(x, n Float, period string) Float {
	w := x.Width
	for range 3 {
		words := fit.Parts(w, period, 2)
		word := words[0]
		if words[1] < 0 {
			word = w.Value(w.Bits(word) - 1)
		}
		x, period = FMA(n, -word, x), fmt.Sprintf("%s-%x", period, word)
	}
	return x
}

// positiveZeroProduct returns a·b, but +0 for either zero. That lets sin(-0) be -0 at no cost.
func positiveZeroProduct(a, b Float) Float { return FMA(a, b, 0) }

// unlessLarge returns the usual results, but the huge ones for a largeAngle, and NaN where x is not finite.
func unlessLarge(x Float, usual []Float, huge ...Float) []Float {
	large := largeAngle(x)
	nans := slices.Repeat([]Float{x.Const(NaN)}, len(usual))
	return RareAll(large, RareAll(large.And(IsFinite(x)), huge, nans), usual)
}
