package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Pown", Family: ElementaryFamily, Device: "pown powi", Doc: "x**n",
	Body: withWholeN(pown), MaxULP: 1, KeepsExact: true, Exact: "pow(x, n)",
	Special: []string{
		"Pown(x, 0) = 1 for any x", "Pown(NaN, n) = NaN for n other than zero",
		"Pown(±0, n) = ±Inf for an odd n < 0, and +Inf for an even n < 0",
		"Pown(±0, n) = ±0 for an odd n > 0, and +0 for an even n > 0",
		"Pown(±Inf, n) = Pown(±0, -n)", "Pown(-1, 16777217) = -1",
	},
})

var _ = define(Function{
	Name: "Rootn", Family: ElementaryFamily, Device: "rootn", Doc: "x**(1/n), the nth root of x",
	Body: withWholeN(rootn), MaxULP: 1,
	Exact: "when(n == 0 || x < 0 && fmod(n, 2) == 0, nan, copysign(pow(abs(x), 1/n), when(fmod(n, 2) == 0, 1, x)))",
	Special: []string{
		"Rootn(x, 0) = NaN", "Rootn(NaN, n) = NaN", "Rootn(x, n) = NaN for x < 0 and an even n",
		"Rootn(±0, n) = ±Inf for an odd n < 0, and +Inf for an even n < 0",
		"Rootn(±0, n) = ±0 for an odd n > 0, and +0 for an even n > 0",
		"Rootn(+Inf, n) = +Inf for n > 0, and +0 for n < 0",
		"Rootn(-Inf, n) = -Inf for an odd n > 0, and -0 for an odd n < 0",
	},
})

func withWholeN(f func(x Float, n Int) Float) func(*Call) {
	return func(c *Call) { c.SetFloat("dst", f(c.Float("x"), c.Int("n", Int32))) }
}

// pown is as pow. The part of n that a float32 cannot hold goes into the precise logarithm, as a relative change.
func pown(x Float, n Int) Float {
	a, y := reduceLog(x), int32AsWide(n)
	precise := a.preciseLog2()
	if x.Width == W32 {
		precise.lo = FMA(precise.hi, Div(y.lo, y.hi), precise.lo)
	}
	p := a.raise(x, y.hi, precise)
	return p.result(Select(IsNaN(x).AndNot(IEqual(n, 0)), NaN, p.withOddSign(x, y.hi, n)))
}

// rootn is 2**(L/n) for L = log2|x|. With a step s near that quotient, the remainder is (L - s·n)/n.
func rootn(x Float, n Int) Float {
	y, log := int32AsWide(n).hi, reduceLog(x).absoluteLog2()
	inverse := Div(1, y)
	step := Nearest(log.rounded(), inverse, expTableBits)
	r := Mul(Add(FMA(Neg(step.Value), y, log.hi), log.lo), inverse)
	// A zero n leaves the step infinite or NaN.
	p := newPowerParts(x, exp2Fraction(step, r), step)

	undefined := IsNaN(x).Or(IEqual(n, 0)).Or(Less(x, 0).AndNot(AnyBits(n, 1)))
	return p.result(Select(undefined, NaN, p.withOddSign(x, y, n)))
}

// withOddSign returns the magnitude, with the sign of x if n is odd.
func (p powerParts) withOddSign(x, y Float, n Int) Float {
	result := p.magnitude(x, y)
	return Select(AnyBits(n, 1), Copysign(result, x), result)
}

// int32AsWide converts any int32 exactly.
func int32AsWide(n Int) wide {
	if n.Width == W64 {
		return exactly(ToFloat(n))
	}
	const lowBits, convertible = 16, 1 << 21
	sum := fastTwoSum(Mul(ToFloat(Sar(n, lowBits)), 1<<lowBits), ToFloat(And(n, 1<<lowBits-1)))
	return rareWide(ULess(IAdd(n, convertible), 2*convertible).Not(), sum, exactly(ToFloat(n)))
}
