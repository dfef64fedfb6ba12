package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// The correctly rounded inverse trigonometric functions. See [method].

func (c Catalog) AsinRounded() *Function {
	return defineCorrect(c.Asin(), method{
		quick: quickAsin, edges: withinOne, short: shortAsin, accuracy: 42, nearZero: oddSeries(1.0 / 6),
		precise: func(x, y Float) wide { return refinedAngle(y, exactly(x.To(W64)), otherLeg(x.To(W64))) },
	})
}

func (c Catalog) AcosRounded() *Function {
	return defineCorrect(c.Acos(), method{
		quick: quickAcos, edges: withinOne, short: shortAcos, accuracy: 42,
		precise: func(x, y Float) wide { return refinedAngle(y, otherLeg(x.To(W64)), exactly(x.To(W64))) },
	})
}

func (c Catalog) AtanRounded() *Function {
	return defineCorrect(c.Atan(), method{
		edges: atanEdges, short: shortAtan, accuracy: 42, nearZero: oddSeries(-1.0 / 3),
		precise: func(x, y Float) wide { return refinedAngle(y, exactly(x.To(W64)), exactly(y.Const(1))) },
	})
}

// withinOne returns the edges of a function on [-1, 1].
func withinOne(x Float) edges {
	const harmless = 0.5
	outside := Beyond(x, 1+0x1p-23)
	return edges{outside, Rare(outside, harmless, x), outside, x.Const(NaN)}
}

// atanEdges takes the largest float for an infinity. The limit π/2 is no float, so their results round alike.
func atanEdges(x Float) edges {
	unusual := Beyond(x, Inf)
	return edges{unusual, Mend(unusual, Clamp(x, -math.MaxFloat32, math.MaxFloat32), x), IsNaN(x), x.Const(NaN)}
}

// A wideArc is the angle by which asin a and acos a lie from multiples of π/2. It is |s|·g(z), for g(z) = asin(√z)/√z.
// For a small a, that is asin a, with s = -a and z = a². Far from zero it is acos a, with s = √(2-2a) and z = (1-a)/2.
type wideArc struct {
	far        Mask
	s, sSquare Float // the square is for the far side only
	z          wide
}

// wideArcOf takes a = |x|. Its far side starts where asin a exceeds π/2 - 1, which makes the sum in [wideArc.from] exact.
// For an x outside of the domain s is NaN, and so the result is in doubt.
func wideArcOf(x Float) wideArc {
	minusA := FromBits(Or(Bits(x), W32.SignBit()))
	far, square := Less(minusA, -0.55), FMA(minusA, 2, 2)
	return wideArc{far, Select(far, Sqrt(square), minusA), square, selectWide(far, exactly(Mul(square, 0.25)), twoProduct(x, x))}
}

// from returns start + s·g(z), rounded. The start is a multiple of the float nearest to π/2, and s may have changed its sign.
func (c wideArc) from(start Float) (y Float, doubt Mask) {
	const notZero = 0x1p-100
	rootError := Select(c.far, Div(FMA(Neg(c.s), c.s, c.sSquare), FMA(c.s, 2, notZero)), 0)
	g := arcOverSine(c.z)
	sum := fastTwoFMA(c.s, g.hi, start)
	sum.lo = FMA(rootError, g.hi, FMA(c.s, g.lo, FMA(start, fit.Value(W32, "pi/stored(pi)-1"), sum.lo)))
	return sum.roundedWithin(sum.hi, 0x1p-39)
}

// arcOverSine returns g(z) to about 40 bits, by a polynomial about the nearest of 32 points. Its first two coefficients have two words.
func arcOverSine(z wide) wide {
	const points, step, terms = 32, 5.0 / 512, 5
	var hi, lo [points][]float64
	for j := range points {
		g := fit.At("asin(sqrt(x))/sqrt(x)", fmt.Sprintf("%d*5/512+x", j))
		for _, c := range (fit.Minimax{Of: g, Weight: "1", Lo: -step * min(float64(j), 0.501), Hi: step * 0.501, Terms: terms}).Coefficients(W64) {
			hi[j], lo[j] = append(hi[j], W32.Round(c)), append(lo[j], W32.Round(c-W32.Round(c)))
		}
	}
	j := Nearest(z.hi, 1/step, 0)
	coefficient := func(k int) wide {
		return wide{Lookup(columnOf(hi[:], k), j.Index), Lookup(columnOf(lo[:], k), j.Index)}
	}
	d := wide{FMA(j.Value, -step, z.hi), z.lo}
	level, slope, whole := coefficient(0), coefficient(1), d.rounded()
	curve := horner(whole, terms-2, func(k int) Float { return coefficient(k + 2).hi }, false)
	sum := fastTwoFMA(slope.hi, d.hi, level.hi)
	return wide{sum.hi, FMA(FMA(curve, whole, slope.lo), whole, FMA(slope.hi, d.lo, Add(sum.lo, level.lo)))}
}

func quickAsin(x Float) (y Float, doubt Mask) {
	c := wideArcOf(x)
	y, doubt = c.from(Select(c.far, -math.Pi/2, x.Const(0)))
	return Copysign(y, x), doubt
}

func quickAcos(x Float) (y Float, doubt Mask) {
	c, sign := wideArcOf(x), Copysign(1, x)
	c.s = Mul(c.s, sign)
	return c.from(Select(c.far, FMA(sign, -math.Pi/2, math.Pi/2), math.Pi/2))
}

// shortAsin has a polynomial up to 1/2. Beyond that it takes asin a = π/2 - 2·asin √((1-a)/2).
func shortAsin(x Float) Float {
	x = x.To(W64)
	a := Abs(x)
	square := Min(Mul(a, a), FMA(a, -0.5, 0.5))
	const slope = "asin(sqrt(x))/sqrt(x)"
	p := shortPolynomial(square, fit.Minimax{Of: slope, Weight: "2", Hi: 0.25, Terms: 10})
	far := Less(0.5, a)
	return Copysign(FMA(Select(far, Mul(Sqrt(square), -2), a), p, Select(far, math.Pi/2, a.Const(0))), x)
}

// shortAcos takes acos a = √(1-a)·p(1-a), where p is smooth on all of [0, 1], and acos -a = π - acos a.
func shortAcos(x Float) Float {
	x = x.To(W64)
	const slope = "acos(1-x)/sqrt(x)"
	d := Sub(1, Abs(x))
	y := Mul(Sqrt(d), shortPolynomial(d, fit.Minimax{Of: slope, Weight: "1/(" + slope + ")", Hi: 1, Terms: 14}))
	return Select(Less(x, 0), Sub(math.Pi, y), y)
}

// shortAtan takes the nearest c among 0, 1/3, ... 5. Then atan a = atan c + atan t, for t = (a-c)/(1+ac) within ±1/5.
func shortAtan(x Float) Float {
	const points, perUnit = 16, 3.0
	x = x.To(W64)
	a := Abs(x)
	j := Nearest(Min(a, (points-1)/perUnit), perUnit, 0)
	t := Div(FMA(a, perUnit, Neg(j.Value)), FMA(a, j.Value, perUnit))
	p := shortPolynomial(Mul(t, t), fit.Minimax{Of: "atan(sqrt(x))/sqrt(x)", Weight: "1", Hi: 0.04, Terms: 6})
	return Copysign(FMA(t, p, Lookup(fit.Table(W64, "atan(j/3)", points), j.Index)), x)
}

// otherLeg returns √(1-x²), for an x whose square is exact.
func otherLeg(x Float) wide {
	square := fastTwoSum(x.Const(1), Neg(Mul(x, x)))
	root := Sqrt(square.hi)
	residual := Add(FMA(Neg(root), root, square.hi), square.lo)
	return wide{root, Div(residual, Add(root, root))}
}

// refinedAngle improves y, which is near the angle of the point (run, rise). It turns
// the point back by y, which leaves an angle so small that it equals its tangent.
func refinedAngle(y Float, rise, run wide) wide {
	sin, cos := smallPhase(y).preciseWave(sinePhase), smallPhase(y).preciseWave(cosinePhase)
	up, down := rise.mul(cos), run.mul(sin)
	height := Add(Sub(up.hi, down.hi), Sub(up.lo, down.lo))
	return fastTwoSum(y, Div(height, FMA(run.hi, cos.hi, Mul(rise.hi, sin.hi))))
}
