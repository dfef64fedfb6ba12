package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func (Catalog) Pow() *Function {
	return define(withScalarForm(Function{
		Name: "Pow", Family: CoreFamily, Device: "pow", Doc: "x**y",
		Note: plainPowersNote,
		Body: binary(pow), PlainCases: plainPowers(), ForHalves: powOfHalves(), MaxULP: 1, KeepsExact: true, Exact: "pow(x, y)",
		Tolerant: powerMethod{pow, accuratePower, true}.forms(), Single: binary(singlePow),
		Special: []string{
			"Pow(x, ±0) = 1 for any x", "Pow(1, y) = 1 for any y", "Pow(-1, ±Inf) = 1",
			"Pow(±0, y) = ±Inf for an odd y < 0, and +Inf for any other y < 0",
			"Pow(±0, y) = ±0 for an odd y > 0, and +0 for any other y > 0",
			"Pow(x, +Inf) = +Inf for |x| > 1, and +0 for |x| < 1",
			"Pow(x, -Inf) = +0 for |x| > 1, and +Inf for |x| < 1",
			"Pow(±Inf, y) = Pow(±0, -y)",
			"Pow(x, y) = NaN for finite x < 0 and finite y that is not whole",
		},
	}, floatTypes, "x**c", "pow(x, c)", pow))
}

func (Catalog) Powr() *Function {
	return define(Function{
		Name: "Powr", Family: ElementaryFamily, Device: "powr", Doc: "x**y, defined as Exp(y*Log(x))",
		Note: plainPowersNote,
		Body: binary(powr), MaxULP: 1, Exact: "exp(y*log(x))",
		Tolerant: bodies(binary(powrOfAnyBase), binary(powrOfAny)),
		Special: []string{
			"Powr(x, ±0) = 1 for finite x > 0", "Powr(1, y) = 1 for finite y",
			"Powr(±0, y) = +Inf for y < 0, and +0 for y > 0", "Powr(+Inf, y) = +0 for y < 0, and +Inf for y > 0",
			"Powr(x, y) = NaN for x < 0", "Powr(x, y) = NaN if either is NaN",
			"Powr(±0, ±0) = NaN", "Powr(+Inf, ±0) = NaN", "Powr(1, ±Inf) = NaN",
		},
	})
}

// pow returns x**y = ±2**(y·L), where L = log2|x|. As in [radix.logarithm] and [radix.exponential],
//
//	|x|    = 2**e · (1+r)/c,  L = log2(2**e/c) + r·s(r),
//	y·L    = n + f,           n = k + j/16,  |f| ≤ 1/32,
//	|x|**y = 2**k · 2**(j/16) · 2**f.
//
// An absolute error in y·L becomes a relative one in the result, so L has two words, and n leaves the
// product in an FMA. The usual L serves up to |y| = 128. A larger y takes a costlier one, on a rare path.
//
// Error budget of Pow, Powr, Pown and PowScalar, in ULP, for |y| near 128:
//
//	                                            float32  float64
//	the fits of s and 2**f, together               0.06     0.11
//	roundings in L, times y                        0.15     0.21
//	rounding f                                     0.06     0.06
//	evaluating 2**f                                0.03     0.04
//	the last rounding                              0.50     0.50
//	total                                          0.80     0.92
//	subnormal result: half the total, plus 0.5     0.90     0.96
func pow(x, y Float) Float { return keepingPlainPowers(x, y, generalPower(x, y)) }

func singlePow(x, y Float) Float {
	return Select(Equal(y, 0).Or(Equal(x, 1)), 1, Select(Equal(y, 1), Canonical(x), pow(x, y)))
}

// generalPower is [pow] without its care for the plain powers.
func generalPower(x, y Float) Float {
	p := accuratePower(x, y)
	return p.result(p.signed(x, y))
}

func accuratePower(x, y Float) power {
	a := reduceLog(x)
	return a.raise(x, y, a.preciseLog2())
}

// powr differs from [pow] only in its special cases, which are those of exp(y·log x).
func powr(x, y Float) Float {
	p := accuratePower(x, y)
	// Like log x, this is -Inf, 0 and +Inf at 0, 1 and +Inf, so that its product with y is NaN in the same cases.
	log := Select(Equal(x, 0), -Inf, Sub(x, 1))
	undefined := Less(x, 0).Or(IsNaN(Mul(y, log)))
	return keepingPlainPowers(Select(Less(x, 0), NaN, Abs(x)), y, p.result(Select(undefined, NaN, p.magnitude(x, y))))
}

// largeExponentOfPow is the |y| from which the usual L is not accurate enough.
const largeExponentOfPow = 128

// raise returns |x|**y. The precise logarithm is computed only if a lane has a large y.
func (a logArgument) raise(x, y Float, precise wide) power {
	log := a.slope(base2, ByWidth(x.Width, 5, 10)).mulAdd(a.r, a.tabled(base2))
	exp2 := func(log wide) power { return exp2OfProduct(x, y, log, expTableBits, powFraction) }
	return exp2(log).redoneFor(Beyond(y, largeExponentOfPow), x, func() power { return exp2(precise) })
}

// powFraction returns 2**(j/16) · 2**f. For float64 its polynomial has a term more than that of [radix.exponential].
// Every power of ten from 1e-22 up then rounds correctly, though 1e-5 lies only 0.02 ULP from a tie.
func powFraction(n Step, f Float) Float {
	return expFraction(n, f, base2.expSlopeOf(ByWidth(f.Width, 3, 7), n, f))
}

// A power is |x|**y = fraction·2**floor(n).
type power struct {
	fraction Float
	n        Step
	unusual  Mask  // where x or the result may not be a positive normal number, or y is large
	careful  Float // the value for those lanes, if they are [power.withinReach]
}

func newPower(x, fraction Float, n Step) power {
	unusual := logUnusual(x).Or(Beyond(n.Value, float64(-x.Width.MinExp()-1)))
	return power{fraction, n, unusual, Scale(fraction, n.Value)}
}

// exp2OfProduct returns 2**(y·log), where log is that of x. It takes 2**(j/N) · 2**f from fraction, for N = 2**tableBits.
func exp2OfProduct(x, y Float, log wide, tableBits int, fraction func(n Step, f Float) Float) power {
	n := Nearest(y, log.rounded(), tableBits)
	f := FMA(y, log.lo, FMA(y, log.hi, Neg(n.Value)))
	return newPower(x, fraction(n, f), n)
}

// redoneFor makes the lanes of m unusual, and gives them the careful value of a better power.
func (p power) redoneFor(m Mask, x Float, better func() power) power {
	p.unusual = p.unusual.Or(m)
	p.careful = Rare(m.And(p.withinReach(x)), better().careful, p.careful)
	return p
}

// withinReach reports whether x has a finite logarithm, and the power is not far outside the range.
func (p power) withinReach(x Float) Mask {
	return isRegular(x).And(Less(Abs(p.n.Value), expLimit(x.Width)))
}

// result returns the power, given a costlier value that is right in every lane, for the unusual ones.
func (p power) result(anywhere Float) Float { return Mend(p.unusual, anywhere, p.usual()) }

// usual returns the power in the lanes that are not unusual.
func (p power) usual() Float { return p.n.Scale(p.fraction) }

// preciseLog2 returns L for any y. It sums the first three terms of the series in double words:
//
//	log2(1+r) = r·(1 - r·(1/2 - r·(1/3 + r·p(r))))/log 2.
//
// The weight of the fit is about y·r⁴ where that is largest: for x = 1+r, and a y·r that nears the largest exponent.
func (a logArgument) preciseLog2() wide {
	r := a.r
	rest := polynomial(r, fit.Minimax{
		Of: "(log1p(x)-x+x*x/2-x*x*x/3)/pow(x,4)/log(2)", Weight: "1024*x*x*x",
		Lo: -logRadius, Hi: logRadius, Terms: ByWidth(r.Width, 3, 8),
	})
	third := wideConst(r, "1/(3*log(2))")
	sum := fastTwoSum(third.hi, FMA(rest, r, third.lo))
	return sum.mulAdd(r, wideConst(r, "-1/(2*log(2))")).mulAdd(r, wideConst(r, "1/log(2)")).mulAdd(r, a.tabled(base2))
}

// magnitude returns |x|**y for any x and y.
func (p power) magnitude(x, y Float) Float {
	// Out of reach the result is infinite or zero, by the sign of (|x|-1)·y. Where that is zero or NaN, it is 1.
	direction := Mul(Sub(Abs(x), 1), y)
	return Select(p.withinReach(x), p.careful, Select(Greater(direction, 0), Inf, Select(Less(direction, 0), 0, 1)))
}

// signed returns x**y for any x and y: the magnitude, with the sign of x if y is odd, or else NaN.
func (p power) signed(x, y Float) Float {
	parity := Abs(FMA(Round(Mul(y, 0.5), num.ToNearestEven), -2, y)) // the distance to an even number
	odd := Equal(parity, 1)
	invalid := Less(x, 0).And(IsFinite(x)).And(Less(0, parity)).AndNot(odd)
	undefined := Unordered(x, y).AndNot(Equal(x, 1)).AndNot(Equal(y, 0))
	return Select(invalid.Or(undefined), NaN, Copysign(p.magnitude(x, y), Select(odd, x, 0)))
}
