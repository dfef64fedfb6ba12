package defs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var powFunction = define(Function{
	Name: "Pow", Family: CoreFamily, Device: "pow", Doc: "x**y",
	Body: binary(pow), MaxULP: 1, KeepsExact: true, Exact: "pow(x, y)",
	Special: []string{
		"Pow(x, ±0) = 1 for any x", "Pow(1, y) = 1 for any y", "Pow(-1, ±Inf) = 1",
		"Pow(±0, y) = ±Inf for an odd y < 0, and +Inf for any other y < 0",
		"Pow(±0, y) = ±0 for an odd y > 0, and +0 for any other y > 0",
		"Pow(x, +Inf) = +Inf for |x| > 1, and +0 for |x| < 1",
		"Pow(x, -Inf) = +0 for |x| > 1, and +Inf for |x| < 1",
		"Pow(±Inf, y) = Pow(±0, -y)",
		"Pow(x, y) = NaN for finite x < 0 and finite y that is not whole",
	},
	Typical: []Range{{Lo: 0.01, Hi: 100}, {Lo: -10, Hi: 10}},
	Hard:    hardPower,
})

var _ = define(Function{
	Name: "Powr", Family: ElementaryFamily, Device: "powr", Doc: "x**y, defined as Exp(y*Log(x))",
	Body: binary(powr), MaxULP: 1, Exact: "exp(y*log(x))",
	Special: []string{
		"Powr(x, ±0) = 1 for finite x > 0", "Powr(1, y) = 1 for finite y",
		"Powr(±0, y) = +Inf for y < 0, and +0 for y > 0", "Powr(+Inf, y) = +0 for y < 0, and +Inf for y > 0",
		"Powr(x, y) = NaN for x < 0, and if either is NaN",
		"Powr(±0, ±0) = NaN", "Powr(+Inf, ±0) = NaN", "Powr(1, ±Inf) = NaN",
	},
	Typical: []Range{{Lo: 0.01, Hi: 100}, {Lo: -10, Hi: 10}},
	Hard:    hardPower,
})

func pow(x, y Float) Float {
	a := reduceLog(x)
	p := a.raise(x, y, a.preciseLog2())
	return p.result(powSpecial(x, y, p.fraction, p.n))
}

func powr(x, y Float) Float {
	a := reduceLog(x)
	p := a.raise(x, y, a.preciseLog2())
	// Where x is 0, 1 or Inf, the logarithm's kind is all that counts.
	log := Select(Equal(x, 0), -Inf, Sub(x, 1))
	undefined := Less(x, 0).Or(IsNaN(Mul(y, log)))
	return p.result(Select(undefined, NaN, powMagnitude(x, y, p.fraction, p.n)))
}

// A powerParts is fraction·2**floor(n). That is x**y, and normal, except in unusual lanes.
type powerParts struct {
	fraction Float
	n        Step
	unusual  Mask
}

// The sizes of y from which Pow and FastPow need the precise logarithm.
const powLargeY, fastPowLargeY = 128, 16

// raise returns |x|**y = 2**(y·log2|x|), with the logarithm in two words.
func (a logArgument) raise(x, y Float, precise wide) powerParts {
	log := a.slope("log2", ByWidth(x.Width, 5, 10)).mulAdd(a.r, a.tabled("log2"))
	return exp2OfProduct(x, y, log, precise, powLargeY, accurateExp)
}

// exp2OfProduct returns 2**(y·log), for a logarithm of x. Its error is multiplied
// by y, so a y from the given size on takes the precise one.
func exp2OfProduct(x, y Float, log, precise wide, large float64, method expMethod) powerParts {
	w := x.Width
	largeY := Beyond(y, large)
	needsCare := largeY.And(Less(Abs(Mul(y, log.rounded())), expLimit(w)))
	log = rareWide(largeY, rareWide(needsCare, precise, log), log)

	n := Nearest(y, log.rounded(), method.tableBits(w))
	fraction := method.fraction(base2, n, FMA(y, log.lo, FMA(y, log.hi, Neg(n.Value))))
	return powerParts{fraction, n, logUnusual(x).Or(largeY).Or(Beyond(n.Value, float64(-w.MinExp()-1)))}
}

// result returns the power, given its value in the unusual lanes.
func (p powerParts) result(special Float) Float {
	return Rare(p.unusual, special, p.n.Scale(p.fraction))
}

// absoluteLog2 returns log2|x| to a tenth of the last place of numbers just below 1. The words are not normalized.
func (a logArgument) absoluteLog2() wide {
	tabled := a.tabled("log2")
	slope := fit.Minimax{Of: "log2(1+x)/x", Weight: "x", Lo: -logRadius, Hi: logRadius, Terms: ByWidth(a.r.Width, 4, 9)}
	return wide{tabled.hi, FMA(a.r, polynomial(a.r, slope), tabled.lo)}
}

// preciseLog2 carries the first three terms of the series of log2(1+r) in two words.
func (a logArgument) preciseLog2() wide {
	r := a.r
	rest := polynomial(r, fit.Minimax{
		Of: "(log1p(x)-x+x*x/2-x*x*x/3)/pow(x,4)/log(2)", Weight: "1024*x*x*x",
		Lo: -logRadius, Hi: logRadius, Terms: ByWidth(r.Width, 3, 8),
	})
	third := wideConst(r, "1/(3*log(2))")
	sum := fastTwoSum(third.hi, FMA(rest, r, third.lo))
	return sum.mulAdd(r, wideConst(r, "-1/(2*log(2))")).mulAdd(r, wideConst(r, "1/log(2)")).mulAdd(r, a.tabled("log2"))
}

// powMagnitude returns |x|**y for any x and y, given that it is fraction·2**floor(n) where that is in range.
func powMagnitude(x, y, fraction Float, n Step) Float {
	a := Abs(x)
	inRange := Less(Abs(n.Value), expLimit(x.Width)).And(Less(0, a)).And(Less(a, Inf))
	// Elsewhere the sign of (|x|-1)·y decides, and where that is zero or has none the result is 1.
	direction := Mul(Sub(a, 1), y)
	extreme := Select(Greater(direction, 0), Inf, Select(Less(direction, 0), 0, 1))
	return Select(inRange, scaleAnywhere(fraction, n), extreme)
}

// powSpecial gives [powMagnitude] the sign of x**y, or makes it NaN.
func powSpecial(x, y, fraction Float, n Step) Float {
	result := powMagnitude(x, y, fraction, n)
	half := Mul(y, 0.5)
	whole := Equal(Round(y, num.ToZero), y)
	odd := whole.AndNot(Equal(Round(half, num.ToZero), half))
	result = Select(odd, Copysign(result, x), result)

	invalid := Less(x, 0).And(IsFinite(x)).AndNot(whole)
	undefined := Unordered(x, y).AndNot(Equal(x, 1)).AndNot(Equal(y, 0))
	return Select(invalid.Or(undefined), NaN, result)
}

func hardPower(r *rand.Rand, w Width) []float64 {
	x := w.Round(hardLogarithm(r, w)[0])
	y := oneOf(r, hardExponent(r, w)/math.Log2(x), uniform(r, -130, 130))
	if r.IntN(4) == 0 {
		// The largest y that each of the cheaper logarithms serves.
		return []float64{uniform(r, 0.5, 2), eitherSign(r, oneOf(r, fastPowLargeY, powLargeY)*uniform(r, 0.9, 1))}
	}
	if r.IntN(3) == 0 {
		return []float64{oneOf(r, -x, float64(r.IntN(41)-20)), math.Round(oneOf(r, y, y/8))}
	}
	return []float64{x, y}
}
