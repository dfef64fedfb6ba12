package ir

import (
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// A 16-bit float is an encoding in the low half of an integer lane, and is computed on as a float32.

// Decode returns the value that an encoding of type e stands for.
func Decode(encoding Int, e Elem) Float {
	switch e {
	case Float16:
		return floatOp(OpFromFloat16, encoding.Node)
	case BFloat16:
		return FromBits(Shl(encoding, 16))
	}
	return FromBits(encoding)
}

// Encode rounds x to type e. If x is a NaN, it must be the canonical one.
func Encode(x Float, e Elem, mode num.Rounding) Int {
	switch e {
	case Float16:
		return Int{BuildWith(Attrs{Op: OpToFloat16, Mode: mode}, KindInt, x.Node)}
	case BFloat16:
		return toBFloat16(x, mode)
	}
	return Bits(x)
}

// toBFloat16 keeps the upper half of a float32. What it adds first carries into that half just where the magnitude rounds up.
func toBFloat16(x Float, mode num.Rounding) Int {
	const low = 0xFFFF
	bits := Bits(x)
	lowIfNegative := And(Sar(bits, 31), low)
	switch mode {
	case num.ToNearestEven:
		bits = IAdd(IAdd(bits, low/2), And(Shr(bits, 16), 1))
	case num.ToNegativeInf:
		bits = IAdd(bits, lowIfNegative)
	case num.ToPositiveInf:
		bits = IAdd(bits, Xor(lowIfNegative, low))
	}
	return Shr(bits, 16)
}

// float16Gap is how far the fraction of a float32 reaches beyond that of a Float16.
const float16Gap = 13

// fromFloat16 moves the fields into place. A subnormal is read as 1.f·2**-14, less 2**-14.
func fromFloat16(h Int) Float {
	half := format.Float16
	magnitude := And(h, half.SignBit()-1)
	rebias := (W32.MaxExp() - half.MaxExp()) << W32.FractionBits()
	normal := IAdd(Shl(magnitude, float16Gap), rebias)
	subnormal := Sub(FromBits(IAdd(normal, 1<<W32.FractionBits())), half.MinNormal())
	bits := ISelect(ILess(magnitude, half.InfBits()), normal, IAdd(normal, rebias))
	bits = ISelect(ILess(magnitude, 1<<half.FractionBits), Bits(subnormal), bits)
	return FromBits(Or(bits, Shl(And(h, half.SignBit()), 16)))
}

// toFloat16 adds a power of two whose last place is that of the result, so that the adder rounds.
func toFloat16(x Float, mode num.Rounding) Int {
	half := format.Float16
	if mode != num.ToNearestEven {
		nearest := Encode(x, Float16, num.ToNearestEven)
		rounded := Abs(Decode(nearest, Float16))
		return Redirect(nearest, Signbit(x), Less(rounded, Abs(x)), Greater(rounded, Abs(x)), mode)
	}
	a := Min(Abs(x), Pow2(half.MaxExp()+1))
	binade := And(Bits(Max(a, half.MinNormal())), W32.Bits(Inf))
	shift := IAdd(binade, float16Gap<<W32.FractionBits())
	units := ISub(Bits(Add(a, FromBits(shift))), shift)
	magnitude := IAdd(Shr(ISub(binade, W32.Bits(half.MinNormal())), float16Gap), units)
	return ISelect(IsNaN(x), half.Bits(NaN), Or(magnitude, And(Shr(Bits(x), 16), half.SignBit())))
}
