package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// For the exponents 2, 1, 1/2 and -1, a power is one operation of IEEE 754, and callers expect that
// operation's bits. The kernels get them on a rare path. Where the exponent is known to be the same
// for all elements, a [PlainCase] replaces the whole kernel.

// A PlainCase is a value of a function's last operand that makes it a cheaper function, with the same bits.
type PlainCase struct {
	Operand  float64
	Function *Function // takes the first operand for each of its own
}

// PlainCase returns the one of f.PlainCases that has the given operand, or nil.
func (f *Function) PlainCase(operand float64) *PlainCase {
	for i, c := range f.PlainCases {
		if c.Operand == operand {
			return &f.PlainCases[i]
		}
	}
	return nil
}

const plainPowersNote = "Special cases aside, an exponent of 2, 1, 0.5 or -1 gives the bits of x*x, x, Sqrt(x) or 1/x. " +
	"10**n is correctly rounded for |n| ≤ 22 (float32: 10)."

func wholePlainPowers() []PlainCase {
	firstPower := define(Function{Name: "FirstPower", Family: InternalFamily, Body: unary(RarelyNaN)})
	return []PlainCase{{2, Catalog{}.Mul()}, {1, firstPower}, {-1, Catalog{}.Recip()}}
}

func plainPowers() []PlainCase {
	root := define(Function{Name: "HalfPower", Family: InternalFamily, Body: unary(halfPower), MaxULP: 0.5})
	return append([]PlainCase{{0.5, root}}, wholePlainPowers()...)
}

// halfPower is √x, but with the special cases of x**y, which give +0 for -0 and +Inf for -Inf.
func halfPower(x Float) Float {
	root := Sqrt(Add(x, 0))
	return Rare(IsNaN(root), Select(Equal(x, -Inf), Inf, NaN), root)
}

// keepingPlainPowers returns the given value of x**y, except where y is 2, 1/2 or -1.
// An exponent of 1 needs no care, as its result is exact.
func keepingPlainPowers(x, y, power Float) Float {
	mended := Rare(Equal(y, 2), Canonical(Mul(x, x)), power)
	mended = Rare(Equal(y, 0.5), halfPower(x), mended)
	mended = Rare(Equal(y, -1), Canonical(Div(1, x)), mended)

	return Mend(maybePlain(y), mended, power)
}

// maybePlain finds 2, 1/2 and -1 in one test, with 0, 1 and few others: y² - y is 2, -1/4 or 0, whose encodings have no fraction.
func maybePlain(y Float) Mask {
	// A y that might make a NaN of that is set aside, at no cost, as the power takes a rare path for it anyway.
	small := Rare(Beyond(y, largeExponentOfPow), 3, y)
	return AnyBits(Bits(FMA(small, small, Neg(small))), y.Width.FractionMask()).Not()
}

// powOfHalves is the float32 power that serves the 16-bit types. Those have so few values that the plain exponents
// are no longer rare. But only a root can lie so near a tie that it needs care; a test tries every base.
func powOfHalves() *Function {
	withRoot := func(power func(x, y Float) Float) func(*Call) {
		return binary(func(x, y Float) Float { return Rare(Equal(y, 0.5), halfPower(x), power(x, y)) })
	}
	method := powerMethod{generalPower, accuratePower, false}
	return define(Function{
		Name: "PowOfHalves", Family: InternalFamily, T: singleTypes, MaxULP: 1,
		Body: withRoot(generalPower), Tolerant: bodies(withRoot(method.ofNonNegative), withRoot(method.ofAny)),
	})
}
