package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// These are the tolerant forms of the powers. Each takes the power of a positive base, and mends that.

// A powerMethod is a function such as [pow], with the part of it that serves ordinary operands.
type powerMethod struct {
	function func(x, y Float) Float
	usual    func(x, y Float) power
	plain    bool // whether the function keeps the plain powers
}

// forms returns those of a function that has the special cases of [pow].
func (m powerMethod) forms() []func(*Call) {
	return bodies(binary(m.ofNonNegative), binary(m.ofWhole), binary(m.ofAny))
}

// ofNonNegative tolerates a NaN, and a base of +0.
func (m powerMethod) ofNonNegative(x, y Float) Float {
	// Beside a NaN, a base of 1 matters, and so does an exponent of 0. Either leaves an exponent that takes the rare path.
	regular, exponent := IsNaN(x).Not().AndNot(IEqual(Bits(x), 0)), Select(IsNaN(y).AndNot(Equal(x, 1)), 3, y)
	p := m.usual(Select(regular, x, 1), exponent)
	exceptional := Equal(y, 0)
	if m.plain {
		exceptional = maybePlain(exponent)
	}
	return Rare(p.unusual.Or(exceptional), m.function(x, y), Select(Unordered(x, y), NaN, Select(regular, p.usual(), zeroToThe(y))))
}

// ofWhole tolerates any small whole exponent, with a base that is negative or zero.
func (m powerMethod) ofWhole(x, y Float) Float {
	parity, whole := parityOf(y)
	regular := Equal(x, 0).Not()
	power, unusual := m.wholePower(Select(regular, Abs(x), 1), y)
	return Rare(unusual.Or(whole.Not()), m.function(x, y), signedIfOdd(orZeroBase(regular, power, y), x, parity))
}

// ofAny tolerates all of those together, and an exponent of 1/2.
func (m powerMethod) ofAny(x, y Float) Float {
	regular := Less(0, Abs(x))
	power, unusual := m.anyPower(Select(regular, Abs(x), 1), y)
	parity, whole := parityOf(y)
	power = signedIfOdd(orZeroBase(regular, power, y), x, ISelect(whole, parity, 0))
	undefined := Less(x, 0).AndNot(whole).Or(Unordered(x, y).AndNot(Equal(x, 1)).AndNot(Equal(y, 0)))
	return Rare(unusual, m.function(x, y), Select(undefined, NaN, power))
}

// wholePower returns x**y for a positive x and any y but 1/2, and where that is wrong.
func (m powerMethod) wholePower(x, y Float) (Float, Mask) {
	p := m.usual(x, y)
	if !m.plain {
		return p.usual(), p.unusual
	}
	return Select(Equal(y, 2), Mul(x, x), Select(Equal(y, -1), Div(1, x), p.usual())), p.unusual
}

// anyPower also takes 1/2, and a NaN, which counts as 0.
func (m powerMethod) anyPower(x, y Float) (Float, Mask) {
	power, unusual := m.wholePower(x, Select(IsNaN(y), 0, y))
	if m.plain {
		power = Select(Equal(y, 0.5), Sqrt(x), power)
	}
	return power, unusual
}

// powrOfAnyBase is [powr], but tolerates a NaN, and a base that is not positive.
func powrOfAnyBase(x, y Float) Float {
	exponent := Select(IsNaN(y), 3, y)
	p := accuratePower(Select(Less(0, x), x, 1), exponent)
	power := Select(LessEq(0, x).AndNot(IsNaN(y)), Select(Less(0, x), p.usual(), zeroToThe(y)), NaN)
	return Rare(p.unusual.Or(maybePlain(exponent)), powr(x, y), power)
}

// powrOfAny also tolerates the plain exponents.
func powrOfAny(x, y Float) Float {
	power, unusual := powerMethod{powr, accuratePower, true}.anyPower(Select(Less(0, x), x, 1), y)
	edge := Select(Equal(x, 0).AndNot(Equal(y, 0)), zeroToThe(y), NaN)
	return Rare(unusual, powr(x, y), Select(IsNaN(y), NaN, Select(Less(0, x), power, edge)))
}

// pownOfAny is [pown], but tolerates a base that is NaN, negative or zero.
func pownOfAny(x Float, n Int) Float {
	regular := Less(0, Abs(x))
	power := orZeroBase(regular, pown(Select(regular, Abs(x), 1), n), int32AsWide(n).hi)
	return Select(IsNaN(x).AndNot(IEqual(n, 0)), NaN, signedIfOdd(power, x, n))
}

// rootnOfAny is the same for [rootn].
func rootnOfAny(x Float, n Int) Float {
	regular := Less(0, Abs(x))
	root := Select(regular, rootn(Select(regular, Abs(x), 1), n), zeroToThe(int32AsWide(n).hi))
	undefined := IsNaN(x).Or(IEqual(n, 0)).Or(Less(x, 0).AndNot(AnyBits(n, 1)))
	return Select(undefined, NaN, signedIfOdd(root, x, n))
}

// orZeroBase turns the power of 1 into that of 0, in the lanes that are not regular.
func orZeroBase(regular Mask, power, y Float) Float {
	return Select(regular.Not().AndNot(Equal(y, 0)), zeroToThe(y), power)
}

// zeroToThe returns 0**y, for a y other than zero.
func zeroToThe(y Float) Float { return Select(Less(y, 0), Inf, 0) }

// parityOf returns, for a small y, an integer whose last bit is that of y, and whether y is whole.
func parityOf(y Float) (parity Int, whole Mask) {
	shift := 1.5 * Pow2(y.Width.FractionBits())
	shifted := Add(y, shift)
	return Bits(shifted), Equal(Sub(shifted, shift), y)
}

// signedIfOdd gives a magnitude the sign of x where n is odd.
func signedIfOdd(magnitude, x Float, n Int) Float {
	return FromBits(Or(And(Shl(n, int(x.Width)-1), Bits(x)), Bits(magnitude)))
}
