package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Pown() *Function {
	return define(Function{
		Name: "Pown", Family: ElementaryFamily, Device: "pown powi", Doc: "x**n",
		Note: "An n of 2, 1 or -1 gives the bits of x*x, x or 1/x. 10**n is correctly rounded for |n| ≤ 22 (float32: 10).",
		Body: withWholeN(pown), PlainCases: wholePlainPowers(), MaxULP: 1, KeepsExact: true, Exact: "pow(x, n)",
		Tolerant: bodies(withWholeN(pownOfAny)),
		Special: []string{
			"Pown(x, 0) = 1 for any x", "Pown(NaN, n) = NaN for n other than zero",
			"Pown(±0, n) = ±Inf for an odd n < 0, and +Inf for an even n < 0",
			"Pown(±0, n) = ±0 for an odd n > 0, and +0 for an even n > 0",
			"Pown(±Inf, n) = Pown(±0, -n)", "Pown(-1, 16777217) = -1",
		},
	})
}

func (Catalog) Rootn() *Function {
	return define(Function{
		Name: "Rootn", Family: ElementaryFamily, Device: "rootn", Doc: "x**(1/n), the nth root of x",
		Body: withWholeN(rootn), Tolerant: bodies(withWholeN(rootnOfAny)), MaxULP: 1,
		Exact: "when(n == 0 || x < 0 && fmod(n, 2) == 0, nan, copysign(pow(abs(x), 1/n), when(fmod(n, 2) == 0, 1, x)))",
		Special: []string{
			"Rootn(x, 0) = NaN", "Rootn(NaN, n) = NaN", "Rootn(x, n) = NaN for x < 0 and an even n",
			"Rootn(±0, n) = ±Inf for an odd n < 0, and +Inf for an even n < 0",
			"Rootn(±0, n) = ±0 for an odd n > 0, and +0 for an even n > 0",
			"Rootn(+Inf, n) = +Inf for n > 0, and +0 for n < 0",
			"Rootn(-Inf, n) = -Inf for an odd n > 0, and -0 for an odd n < 0",
		},
	})
}

func withWholeN(f func(x Float, n Int) Float) func(*Call) {
	return func(c *Call) { c.SetFloat("dst", f(c.Float("x"), c.Int("n", Int32))) }
}

// pown is [pow] for a whole exponent. A float32 may not hold n, so that n = y + δ. As such a y is
// large, it is enough to change the precise logarithm: n·L = y·(L + L·δ/y).
func pown(x Float, n Int) Float {
	a, y := reduceLog(x), int32AsWide(n)
	precise := a.preciseLog2()
	if x.Width == W32 {
		precise.lo = FMA(precise.hi, Div(y.lo, y.hi), precise.lo)
	}
	p := a.raise(x, y.hi, precise)
	power := p.result(Select(IsNaN(x).AndNot(IEqual(n, 0)), NaN, p.withOddSign(x, y.hi, n)))

	// Among whole exponents, 2 and -1 are too common for the rare path of [keepingPlainPowers].
	power = Select(IEqual(n, 2), Mul(x, x), Select(IEqual(n, -1), Div(1, x), power))
	return Mend(p.unusual, Canonical(power), power)
}

// rootn returns ±2**(L/n), for L = log2|x|. Dividing by n shrinks the error of L, so a cheap one serves.
// With s the multiple of 1/16 that is nearest to the quotient,
//
//	|x|**(1/n) = 2**s · 2**r,  r = (L - s·n)/n.
//
// Error budget of Rootn, in ULP:
//
//	                                            float32  float64
//	the fits of L and 2**r, together               0.04     0.08
//	roundings in L and r                           0.05     0.05
//	evaluating 2**r                                0.04     0.04
//	the last rounding                              0.50     0.50
//	total                                          0.63     0.67
//	subnormal result: half the total, plus 0.5     0.82     0.84
func rootn(x Float, n Int) Float {
	y, log := int32AsWide(n).hi, reduceLog(x).absoluteLog2()
	inverse := Div(1, y)
	step := Nearest(log.rounded(), inverse, expTableBits)
	r := Mul(Add(FMA(Neg(step.Value), y, log.hi), log.lo), inverse)
	// A zero n leaves the step infinite or NaN, which makes its lane unusual.
	p := newPower(x, base2.fraction(step, r), step)

	undefined := IsNaN(x).Or(IEqual(n, 0)).Or(Less(x, 0).AndNot(AnyBits(n, 1)))
	return p.result(Select(undefined, NaN, p.withOddSign(x, y, n)))
}

// withOddSign returns the magnitude, with the sign of x if n is odd.
func (p power) withOddSign(x, y Float, n Int) Float {
	result := p.magnitude(x, y)
	return Select(AnyBits(n, 1), Copysign(result, x), result)
}

// int32AsWide converts any int32 exactly. One that is too large for [ToFloat] is converted in two halves.
func int32AsWide(n Int) wide {
	if n.Width == W64 {
		return exactly(ToFloat(n))
	}
	const lowBits, convertible = 16, 1 << 21
	sum := fastTwoSum(Mul(ToFloat(Sar(n, lowBits)), 1<<lowBits), ToFloat(And(n, 1<<lowBits-1)))
	return rareWide(ULess(IAdd(n, convertible), 2*convertible).Not(), sum, exactly(ToFloat(n)))
}

// absoluteLog2 returns log2|x| with a small absolute error: about a tenth of the last place of numbers just
// below 1. The low word holds all of log2(1+r), so the words are not normalized.
func (a logArgument) absoluteLog2() wide {
	tabled := a.tabled(base2)
	slope := fit.Minimax{Of: "log2(1+x)/x", Weight: "x", Lo: -logRadius, Hi: logRadius, Terms: ByWidth(a.r.Width, 4, 9)}
	return wide{tabled.hi, FMA(a.r, polynomial(a.r, slope), tabled.lo)}
}
