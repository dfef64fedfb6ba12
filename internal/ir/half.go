package ir

import (
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// A float of 8 or 16 bits is an encoding in the low bits of an integer lane, and is computed on as a float32.

// Decode returns the value that an encoding of type e stands for.
func Decode(encoding Int, e Elem) Float {
	switch e {
	case Float16:
		return floatOp(OpFromFloat16, encoding.Node)
	case BFloat16:
		return FromBits(Shl(encoding, 16))
	case Float8E4M3:
		return fromFloat8E4M3(encoding)
	case Float8E5M2: // which is the upper half of a Float16
		return Decode(Shl(encoding, 8), Float16)
	}
	return FromBits(encoding)
}

// Encode rounds x to type e. If x is a NaN, it must be the canonical one, unless e has 8 bits.
func Encode(x Float, e Elem, mode num.Rounding) Int {
	switch e {
	case Float16:
		return Int{BuildWith(Attrs{Op: OpToFloat16, Mode: mode}, KindInt, x.Node)}
	case BFloat16:
		return toBFloat16(x, mode)
	case Float8E4M3, Float8E5M2:
		return toFloat8(x, e.Format(), mode)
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

func toFloat16(x Float, mode num.Rounding) Int {
	half := format.Float16
	if mode != num.ToNearestEven {
		nearest := Encode(x, Float16, num.ToNearestEven)
		rounded := Abs(Decode(nearest, Float16))
		return Redirect(nearest, Signbit(x), Less(rounded, Abs(x)), Greater(rounded, Abs(x)), mode)
	}
	magnitude, _ := nearestIn(half, Min(Abs(x), Pow2(half.MaxExp()+1)))
	return withSignOf(x, magnitude, half)
}

// fromFloat8E4M3 moves the fields to where a Float16 has its last four bits of exponent, and then makes up for the other bias.
func fromFloat8E4M3(encoding Int) Float {
	f := format.Float8E4M3
	gap := format.Float16.FractionBits - f.FractionBits
	moved := Shl(encoding, gap)
	half := IAdd(moved, And(moved, f.SignBit()<<gap)) // adding the sign to itself carries it one place further
	value := Mul(Decode(half, Float16), Pow2(format.Float16.MaxExp()-f.MaxExp()))
	return Select(Greater(Abs(value), f.MaxFinite()), NaN, value)
}

// toFloat8 saturates in every mode.
func toFloat8(x Float, f format.Format, mode num.Rounding) Int {
	a := Min(Abs(x), f.MaxFinite())
	magnitude, rounded := nearestIn(f, a)
	if mode != num.ToNearestEven {
		magnitude = Redirect(magnitude, Signbit(x), Less(rounded, a), Greater(rounded, a), mode)
	}
	return withSignOf(x, magnitude, f)
}

// nearestIn rounds a, a float32 that is not negative, to a narrower format, and returns the encoding and its value.
// It adds a power of two whose last place is that of the result, so that the adder rounds, and leaves the number of those places.
func nearestIn(f format.Format, a Float) (encoding Int, value Float) {
	gap := W32.FractionBits() - f.FractionBits
	binade := And(Bits(Max(a, f.MinNormal())), W32.Bits(Inf))
	shift := IAdd(binade, gap<<W32.FractionBits())
	sum := Add(a, FromBits(shift))
	units := ISub(Bits(sum), shift)
	return IAdd(Shr(ISub(binade, W32.Bits(f.MinNormal())), gap), units), Sub(sum, FromBits(shift))
}

// withSignOf completes the encoding of x in a narrower format, from that of its magnitude.
func withSignOf(x Float, magnitude Int, f format.Format) Int {
	return ISelect(IsNaN(x), f.Bits(NaN), Or(magnitude, And(Shr(Bits(x), 32-f.Size), f.SignBit())))
}
