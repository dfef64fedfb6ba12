package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func (Catalog) SinPi() *Function {
	return define(Function{
		Name: "SinPi", Family: ElementaryFamily, Device: "sinpi", Doc: "the sine of Pi·x",
		Body: unary(sinPi), MaxULP: 1, Limit: 1, Exact: "sinpi(x)",
		Special: []string{"SinPi(±0) = ±0", "SinPi(n) = 0 with the sign of n, for whole n", "SinPi(±Inf) = NaN", "SinPi(NaN) = NaN"},
	})
}

func (Catalog) CosPi() *Function {
	return define(Function{
		Name: "CosPi", Family: ElementaryFamily, Device: "cospi", Doc: "the cosine of Pi·x",
		Body: unary(cosPi), MaxULP: 1, Limit: 1, Exact: "cospi(x)",
		Special: []string{"CosPi(±0) = 1", "CosPi(n+0.5) = +0 for whole n", "CosPi(±Inf) = NaN", "CosPi(NaN) = NaN"},
	})
}

func (Catalog) SincosPi() *Function {
	return define(Function{
		Name: "SincosPi", Family: ElementaryFamily, Device: "sincospi", Doc: "the sine and the cosine of Pi·x",
		Note: "The results are those of SinPi and CosPi.",
		Body: sineAndCosine(sincosPi), MaxULP: 1, Limit: 1, Exact: "sinpi(x), cospi(x)",
		Special: []string{"SincosPi(±0) = ±0, 1", "SincosPi(±Inf) = NaN, NaN", "SincosPi(NaN) = NaN, NaN"},
	})
}

func (Catalog) TanPi() *Function {
	return define(Function{
		Name: "TanPi", Family: ElementaryFamily, Device: "tanpi", Doc: "the tangent of Pi·x",
		Body: unary(tanPi), MaxULP: 1, Exact: "tanpi(x)",
		Special: []string{
			"TanPi(±0) = ±0",
			"TanPi(n) = 0 with the sign of n for even n, and 0 with the sign of -n for odd n",
			"TanPi(n+0.5) = +Inf for even n, and -Inf for odd n",
			"TanPi(±0.25) = ±1", "TanPi(±Inf) = NaN", "TanPi(NaN) = NaN",
		},
	})
}

func sincosPi(x Float) (sin, cos Float) { return sinPi(x), cosPi(x) }

// sinPi writes |x| = n + f exactly, with a whole n and |f| ≤ ½, so that
//
//	sin π|x| = (-1)**n · f · (sin(πf)/f),
//
// where the last factor is a double word from [sincPi]. Here and in cosPi, adding 0 makes a zero positive.
//
// Error budget of SinPi, CosPi and SincosPi, in ULP, where the result is near 1:
//
//	                                               float32  float64
//	the fit of p                                      0.13     0.01
//	evaluating the low word of the factor             0.20     0.25
//	multiplying that low word                         0.07     0.07
//	the last rounding                                 0.50     0.50
//	total                                             0.90     0.83
//	for a tiny x, where that product is subnormal     0.97     0.86
func sinPi(x Float) Float {
	n, f := reduceHalfTurns(x, 0)
	factor, signed := sincPi(f), alternating(n, f)
	return finiteHalfTurnsOnly(x, MulSign(FMA(signed, factor.hi, FMA(signed, factor.lo, 0)), x))
}

// cosPi is (-1)**n·sin πg, for |x| = n + f and g = ½ - |f|. Where g is rounded, |f| is below ¼. What
// the rounding loses is added back, times the slope π·sin π|f|, which is within 6% of 9.4·|f|.
func cosPi(x Float) Float {
	n, f := reduceHalfTurns(x, 0)
	g := Sub(0.5, Abs(f))
	factor, lost := sincPi(g), Mul(Sub(Sub(0.5, g), Abs(f)), Mul(Abs(f), 9.4))
	return finiteHalfTurnsOnly(x, Add(alternating(n, FMA(g, factor.hi, FMA(g, factor.lo, lost))), 0))
}

// sincPi returns sin(πf)/f = (π - t²) + t²·p(t²), for t = 2f in [-1, 1].
// The bracket is kept exactly, and the rest is under a thirteenth of the whole.
func sincPi(f Float) wide {
	pi, t := wideConst(f, "pi"), Add(f, f)
	head, square := fastTwoFMA(Neg(t), t, pi.hi), Mul(t, t)
	p := polynomial(square, fit.Minimax{
		Of: "(2*sinpi(sqrt(x)/2)/sqrt(x)-pi)/x+1", Weight: "x/2", Hi: 1, Terms: ByWidth(f.Width, 4, 8),
	})
	return wide{head.hi, FMA(square, p, Add(head.lo, pi.lo))}
}

// alternating returns y·(-1)**n.
func alternating(n Int, y Float) Float { return MulSign(y, FromBits(Shl(n, int(n.Width)-1))) }

// tanPi writes |x| = j/16 + f exactly, and takes the tangent of the [angle] jπ/16 + πf, with πf in two words.
//
// Error budget of TanPi, in ULP:
//
//	                                              float32  float64
//	the fit of tan r                                 0.05     0.02
//	evaluating t, and what the correction misses     0.11     0.11
//	the last rounding                                0.50     0.50
//	total                                            0.66     0.63
//	subnormal result, which is rounded twice         0.75     0.75
func tanPi(x Float) Float {
	steps, f := reduceHalfTurns(x, 4)
	pi := wideConst(x, "pi")
	a := angle{steps, pi.times(f)}
	y := a.tan()

	// Where the low word of πf underflows, the result is πf itself, or a zero or a pole.
	const boost = 0x1p32 // which keeps that low word normal
	tiny := Mul(pi.times(Mul(f, boost)).rounded(), 1/boost)
	zeroOrPole := MulSign(Select(AnyBits(steps, angleSteps/2), Inf, 0), FromBits(a.halfTurns()))
	unusual := Less(Abs(f), 0x1p8*x.Width.MinNormal())
	onAxis := AnyBits(steps, angleSteps/2-1).Not()
	y = Rare(unusual, Select(onAxis, Select(Equal(f, 0), zeroOrPole, tiny), y), y)
	return finiteHalfTurnsOnly(x, MulSign(y, x))
}

// reduceHalfTurns writes |x| exactly as steps/2**bits + f, whole turns aside.
func reduceHalfTurns(x Float, bits int) (steps Int, f Float) {
	a := Abs(x)
	a = Rare(manyHalfTurns(x), FMA(Round(Mul(a, 0.5), num.ToZero), -2, a), a)
	n := Nearest(a, 1, bits)
	return n.Index, Sub(a, n.Value)
}

// manyHalfTurns reports whether x is too large for [Nearest], or NaN.
func manyHalfTurns(x Float) Mask { return Beyond(x, Pow2(x.Width.FractionBits()-5)) }

// finiteHalfTurnsOnly returns y, or NaN where x is not finite.
func finiteHalfTurnsOnly(x, y Float) Float {
	return Mend(manyHalfTurns(x), Select(IsFinite(x), y, NaN), y)
}
