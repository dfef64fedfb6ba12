package defs

import (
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
})

var _ = define(Function{
	Name: "Powr", Family: ElementaryFamily, Device: "powr", Doc: "x**y, defined as Exp(y*Log(x))",
	Body: binary(powr), MaxULP: 1, Exact: "exp(y*log(x))",
	Special: []string{
		"Powr(x, ±0) = 1 for finite x > 0", "Powr(1, y) = 1 for finite y",
		"Powr(±0, y) = +Inf for y < 0, and +0 for y > 0", "Powr(+Inf, y) = +0 for y < 0, and +Inf for y > 0",
		"Powr(x, y) = NaN for x < 0", "Powr(x, y) = NaN if either is NaN",
		"Powr(±0, ±0) = NaN", "Powr(+Inf, ±0) = NaN", "Powr(1, ±Inf) = NaN",
	},
})

func pow(x, y Float) Float {
	a := reduceLog(x)
	p := a.raise(x, y, a.preciseLog2())
	return p.result(p.signed(x, y))
}

func powr(x, y Float) Float {
	a := reduceLog(x)
	p := a.raise(x, y, a.preciseLog2())
	// Where x is 0, 1 or Inf, the logarithm's kind is all that counts.
	log := Select(Equal(x, 0), -Inf, Sub(x, 1))
	undefined := Less(x, 0).Or(IsNaN(Mul(y, log)))
	return p.result(Select(undefined, NaN, p.magnitude(x, y)))
}

// A powerParts is |x|**y = fraction·2**floor(n), which is normal except in unusual lanes.
// Those take careful, which is the power wherever that is within the reach of the exponentials.
type powerParts struct {
	fraction, careful Float
	n                 Step
	unusual           Mask
}

func newPowerParts(x, fraction Float, n Step) powerParts {
	unusual := logUnusual(x).Or(Beyond(n.Value, float64(-x.Width.MinExp()-1)))
	return powerParts{fraction, Scale(fraction, n.Value), n, unusual}
}

func (p powerParts) withinReach(x Float) Mask {
	return isRegular(x).And(Less(Abs(p.n.Value), expLimit(x.Width)))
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
	with := func(log wide) powerParts {
		n := Nearest(y, log.rounded(), method.tableBits(x.Width))
		return newPowerParts(x, method.fraction(base2, n, FMA(y, log.lo, FMA(y, log.hi, Neg(n.Value)))), n)
	}
	p, largeY := with(log), Beyond(y, large)
	p.unusual = p.unusual.Or(largeY)
	p.careful = Rare(largeY.And(p.withinReach(x)), with(precise).careful, p.careful)
	return p
}

// result returns the power, given a costlier value that is right in every lane.
func (p powerParts) result(anywhere Float) Float {
	return Mend(p.unusual, anywhere, p.n.Scale(p.fraction))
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

// magnitude returns |x|**y for any x and y.
func (p powerParts) magnitude(x, y Float) Float {
	// Out of reach the sign of (|x|-1)·y decides, and where that is zero or has none the result is 1.
	direction := Mul(Sub(Abs(x), 1), y)
	return Select(p.withinReach(x), p.careful, Select(Greater(direction, 0), Inf, Select(Less(direction, 0), 0, 1)))
}

// signed gives the magnitude the sign of x**y, or makes it NaN.
func (p powerParts) signed(x, y Float) Float {
	parity := Abs(FMA(Round(Mul(y, 0.5), num.ToNearestEven), -2, y)) // the distance to an even number
	odd := Equal(parity, 1)
	invalid := Less(x, 0).And(IsFinite(x)).And(Less(0, parity)).AndNot(odd)
	undefined := Unordered(x, y).AndNot(Equal(x, 1)).AndNot(Equal(y, 0))
	return Select(invalid.Or(undefined), NaN, Copysign(p.magnitude(x, y), Select(odd, x, 0)))
}
