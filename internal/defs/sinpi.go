package defs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var _ = define(Function{
	Name: "SinPi", Family: ElementaryFamily, Device: "sinpi", Doc: "the sine of Pi·x",
	Body: unary(sinPi), MaxULP: 1, Limit: 1, Exact: "sinpi(x)",
	Special: []string{"SinPi(±0) = ±0", "SinPi(n) = 0 with the sign of n, for whole n", "SinPi(±Inf) = NaN", "SinPi(NaN) = NaN"},
	Typical: []Range{{Lo: -30, Hi: 30}},
	Hard:    hardHalfTurns,
})

var _ = define(Function{
	Name: "CosPi", Family: ElementaryFamily, Device: "cospi", Doc: "the cosine of Pi·x",
	Body: unary(cosPi), MaxULP: 1, Limit: 1, Exact: "cospi(x)",
	Special: []string{"CosPi(±0) = 1", "CosPi(n+0.5) = +0 for whole n", "CosPi(±Inf) = NaN", "CosPi(NaN) = NaN"},
	Typical: []Range{{Lo: -30, Hi: 30}},
	Hard:    hardHalfTurns,
})

var _ = define(Function{
	Name: "SincosPi", Family: ElementaryFamily, Device: "sincospi", Doc: "the sine and the cosine of Pi·x",
	Note: "The results are those of SinPi and CosPi.",
	Body: sineAndCosine(sincosPi), MaxULP: 1, Limit: 1, Exact: "sinpi(x), cospi(x)",
	Special: []string{"SincosPi(±0) = ±0, 1", "SincosPi(±Inf) = NaN, NaN", "SincosPi(NaN) = NaN, NaN"},
	Typical: []Range{{Lo: -30, Hi: 30}},
	Hard:    hardHalfTurns,
})

var _ = define(Function{
	Name: "TanPi", Family: ElementaryFamily, Device: "tanpi", Doc: "the tangent of Pi·x",
	Body: unary(tanPi), MaxULP: 1, Exact: "tanpi(x)",
	Special: []string{
		"TanPi(±0) = ±0",
		"TanPi(n) = 0 with the sign of n for even n, and of -n for odd n",
		"TanPi(n+0.5) = +Inf for even n, and -Inf for odd n",
		"TanPi(±0.25) = ±1", "TanPi(±Inf) = NaN", "TanPi(NaN) = NaN",
	},
	Typical: []Range{{Lo: -30, Hi: 30}},
	Hard:    hardHalfTurns,
})

func sincosPi(x Float) (sin, cos Float) {
	steps, f := reduceHalfTurns(x)
	sin, cos = wavePi(steps, f, "sinpi(j/16)", "pi*cospi(j/16)"), wavePi(steps, f, "cospi(j/16)", "-pi*sinpi(j/16)")
	return finiteHalfTurnsOnly(x, MulSign(sin, x)), finiteHalfTurnsOnly(x, cos)
}

func sinPi(x Float) Float {
	y, _ := sincosPi(x)
	return y
}

func cosPi(x Float) Float {
	_, y := sincosPi(x)
	return y
}

// wavePi is [angle.wave] at steps/16 + f half turns, with the slope S measured per half turn:
//
//	V·cos πf + S·sin(πf)/π = V + (S·f + f²·(V·c(f²) + S·f·s(f²))).
func wavePi(steps Int, f Float, value, slope string) Float {
	w := f.Width
	square, terms := Mul(f, f), ByWidth(w, 2, 4)
	sine := polynomial(square, fit.Minimax{Of: "(sinpi(sqrt(x))/(pi*sqrt(x))-1)/x", Weight: "x", Hi: 0x1p-10, Terms: terms})
	cosine := polynomial(square, fit.Minimax{Of: "(cospi(sqrt(x))-1)/x", Weight: "2*x", Hi: 0x1p-10, Terms: terms})

	valueHi, valueLo := fit.TableParts(w, value, angleSteps)
	slopeHi, slopeLo := fit.TableParts(w, slope, angleSteps)
	v, s := Lookup(valueHi, steps), Lookup(slopeHi, steps)
	curve := FMA(Mul(s, f), sine, Mul(v, cosine))
	low := Lookup(valueLo, steps)
	if w == W32 { // In float64, the slopes near the zeros round well enough to need no low word.
		low = FMA(Lookup(slopeLo, steps), f, low)
	}
	y := Add(v, FMA(s, f, FMA(square, curve, low)))

	// Adding 0 makes every zero positive.
	return Add(MulSign(y, FromBits(angle{steps: steps}.halfTurns())), 0)
}

func tanPi(x Float) Float {
	steps, f := reduceHalfTurns(x)
	pi := wideConst(x, "pi")
	a := angle{steps, pi.times(f)}
	y := a.tan()

	// Where the low word of πf underflows, the result is πf itself, or a zero or a pole.
	const boost = 0x1p32
	tiny := Mul(pi.times(Mul(f, boost)).rounded(), 1/boost)
	zeroOrPole := MulSign(Select(AnyBits(steps, angleSteps/2), Inf, 0), FromBits(a.halfTurns()))
	unusual := Less(Abs(f), 0x1p8*x.Width.MinNormal())
	onAxis := AnyBits(steps, angleSteps/2-1).Not()
	y = Rare(unusual, Select(onAxis, Select(Equal(f, 0), zeroOrPole, tiny), y), y)
	return finiteHalfTurnsOnly(x, MulSign(y, x))
}

// reduceHalfTurns writes |x| exactly as steps/16 + f, whole turns aside.
func reduceHalfTurns(x Float) (steps Int, f Float) {
	a := Abs(x)
	a = Rare(manyHalfTurns(x), FMA(Round(Mul(a, 0.5), num.ToZero), -2, a), a)
	n := Nearest(a, 1, 4)
	return n.Index, Sub(a, n.Value)
}

// manyHalfTurns reports whether x is too large for [Nearest], or NaN.
func manyHalfTurns(x Float) Mask { return Beyond(x, Pow2(x.Width.FractionBits()-5)) }

func finiteHalfTurnsOnly(x, y Float) Float {
	return Rare(manyHalfTurns(x), Select(IsFinite(x), y, NaN), y)
}

func hardHalfTurns(r *rand.Rand, w Width) []float64 {
	node := math.Round(magnitude(r, -1, w.FractionBits()+3)) / 2
	return []float64{eitherSign(r, oneOf(r, node, near(r, node, 8), node+uniform(r, -0.1, 0.1), uniform(r, 0, 0.1), uniform(r, 0, 1), tinyAngle(r, w)))}
}
