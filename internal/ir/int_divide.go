package ir

import (
	"math/bits"

	"github.com/devmath-go/devmath/num"
)

// UDiv returns a/b for unsigned integers, rounded down. It is 0 if b is.
func UDiv[B Integer](a Int, b B) Int { return intOp(OpUDiv, ints(a, b)...) }

// IDiv returns a/b for signed integers, rounded toward zero. It is 0 if b is, and the least integer over -1 wraps.
func IDiv(a, b Int) Int {
	signOf := func(i Int) Int { return Sar(i, int(i.Width)-1) } // 0 or -1
	withSign := func(i, sign Int) Int { return ISub(Xor(i, sign), sign) }
	quotient := UDiv(withSign(a, signOf(a)), withSign(b, signOf(b)))
	return withSign(quotient, Xor(signOf(a), signOf(b)))
}

// divideByConstant multiplies by the reciprocal of d instead, by the method of Granlund and Montgomery.
//
// Take m = 2**p/d, rounded up, and its excess e = m·d - 2**p. Then a·m/2**p exceeds a/d by a·e/(d·2**p), which
// is less than 1/d, and so leaves the whole part as it is, if a·e < 2**p. For lanes of w bits and 2**s < d < 2**(s+1),
// the greatest p whose m fits a lane is w+s. It serves if e ≤ 2**s. The next p always serves, as e < d.
func divideByConstant(a Int, d uint64) Int {
	s := bits.Len64(d) - 1
	switch {
	case d == 0:
		return a.Const(0)
	case d == 1<<s:
		return Shr(a, s)
	}
	below, rest := bits.Div64(ByWidth(a.Width, 0, uint64(1)<<s), ByWidth(a.Width, uint64(1)<<(32+s), 0), d)
	if excess := d - rest; excess <= 1<<s {
		return Shr(MulHigh(a, below+1), s)
	}
	// As rest < d/2, the next m is 2·below+1. Its top bit does not fit, and stands for adding a itself.
	// That sum might overflow, so it is halved as it is made.
	high := MulHigh(a, 2*below+1)
	return Shr(IAdd(Shr(ISub(a, high), 1), high), s)
}

// divideInFloat64 is [UDiv] for vectors, none of which can divide integers.
//
// Below 2**51 the operands are exact as floats. Their quotient is then too far from
// the next whole number, at least 1/b, for its rounding error, at most a/b·2**-53, to reach that.
func divideInFloat64(a, b Int) Int {
	x, y := ToFloat(a.ZeroExtend()), ToFloat(b.ZeroExtend())
	quotient := ToInt(Round(Div(x, y), num.ToZero)).To(a.Width)
	if a.Width == W64 {
		quotient = RareInt(AnyBits(Or(a, b), ^uint64(1<<51-1)), divideLong(a, b), quotient)
	}
	return ISelect(IEqual(b, 0), 0, quotient)
}

// divideLong divides any 64-bit integers, for b other than zero.
//
// Its estimate of a quotient makes four roundings, of 2**-53 each, and is lowered by 2**-50, so it is never too high. A first
// one falls short by less than 2**15. A second one, of what that leaves, falls short by at most 1, which a comparison mends.
func divideLong(a, b Int) Int {
	reciprocal := Div(1-0x1p-50, unsignedToFloat(b))
	estimate := func(i Int) Float { return Round(Mul(unsignedToFloat(i), reciprocal), num.ToZero) }
	first := toIntByHalves(estimate(a))
	rest := ISub(a, IMul(first, b))
	second := ToInt(estimate(rest))
	rest = ISub(rest, IMul(second, b))
	return IAdd(IAdd(first, second), ISelect(ULess(rest, b), 0, 1))
}

// unsignedToFloat returns the float64 that is nearest to an unsigned 64-bit integer.
func unsignedToFloat(i Int) Float { return FMA(ToFloat(Shr(i, 32)), 0x1p32, ToFloat(And(i, lowWord))) }
