package ir

import "github.com/devmath-go/devmath/num"

// Add returns a+b. Like all arithmetic here, it rounds once, to nearest even.
func Add[A, B Real](a A, b B) Float { return floatOp(OpAdd, floats(a, b)...) }

// Sub returns a-b.
func Sub[A, B Real](a A, b B) Float { return floatOp(OpSub, floats(a, b)...) }

// Mul returns a·b.
func Mul[A, B Real](a A, b B) Float { return floatOp(OpMul, floats(a, b)...) }

// Div returns a/b.
func Div[A, B Real](a A, b B) Float { return floatOp(OpDiv, floats(a, b)...) }

// Sqrt returns √x.
func Sqrt(x Float) Float { return floatOp(OpSqrt, x.Node) }

// FMA returns a·b+c. Negating an operand with [Neg] is free on most machines.
func FMA[A, B, C Real](a A, b B, c C) Float {
	return floatOp(OpFMA, resolve(KindFloat, nil, operandOf(a), operandOf(b), operandOf(c))...)
}

// Rounded does the last operation of x, which is [Add], [Sub], [Mul], [Div], [Sqrt] or [FMA], in the given mode.
func Rounded(x Float, mode num.Rounding) Float {
	if mode == num.ToNearestEven {
		return x
	}
	if x.Op == OpSub {
		x = Add(Float{x.Args[0]}, Neg(Float{x.Args[1]}))
	}
	for _, pair := range roundedOps {
		if pair.nearest == x.Op {
			return Float{BuildWith(Attrs{Op: pair.rounded, Mode: mode}, KindFloat, x.Args...)}
		}
	}
	panic("ir: " + x.Op.String() + " has no rounded form")
}

// Round rounds x to a whole number.
func Round(x Float, mode num.Rounding) Float {
	return Float{BuildWith(Attrs{Op: OpRound, Mode: mode}, KindFloat, x.Node)}
}

// Neg flips the sign bit.
func Neg(x Float) Float { return floatOp(OpNeg, x.Node) }

// Abs clears the sign bit.
func Abs(x Float) Float { return floatOp(OpAbs, x.Node) }

// Copysign returns the magnitude of a with the sign bit of b.
func Copysign[A Real](a A, b Float) Float { return floatOp(OpCopysign, floats(a, b)...) }

// MulSign flips the sign bit of a where that of b is set. It leaves a NaN's bits open.
func MulSign(a, b Float) Float { return FromBits(Xor(Bits(a), And(Bits(b), b.Width.SignBit()))) }

// Min returns a if a < b, and otherwise b: so b, if either is NaN.
func Min[A, B Real](a A, b B) Float { return floatOp(OpMin, floats(a, b)...) }

// Max returns a if a > b, and otherwise b: so b, if either is NaN.
func Max[A, B Real](a A, b B) Float { return floatOp(OpMax, floats(a, b)...) }

// An Extreme picks one of two numbers, neither of them NaN.
// It takes -0 for less than +0, and of two equal magnitudes the negative for the less.
type Extreme Op

// The extremes.
const (
	Least             = Extreme(OpLeast)
	Greatest          = Extreme(OpGreatest)
	LeastMagnitude    = Extreme(OpLeastMagnitude)
	GreatestMagnitude = Extreme(OpGreatestMagnitude)
)

// Of returns the extreme of a and b.
func (e Extreme) Of(a, b Float) Float { return floatOp(Op(e), floats(a, b)...) }

// Clamp limits x to [lo, hi]. NaN gives lo.
func Clamp(x Float, lo, hi float64) Float { return Min(Max(x, lo), hi) }

// Scale returns x·2**floor(n), rounded once, for any x and |n| < 2**20.
func Scale[A, B Real](x A, n B) Float { return floatOp(OpScale, floats(x, n)...) }

// Exponent returns floor(log2|x|), for finite x other than zero.
func Exponent(x Float) Float { return floatOp(OpExponent, x.Node) }

// NormalExponent is [Exponent] for normal x only, which is cheaper on most machines.
func NormalExponent(x Float) Float { return floatOp(OpNormalExponent, x.Node) }

// Mantissa returns |x|/2**Exponent(x), in [1, 2), for finite x other than zero.
func Mantissa(x Float) Float { return floatOp(OpMantissa, x.Node) }

// Bits returns the encoding of x.
func Bits(x Float) Int { return intOp(OpBitcast, x.Node) }

// FromBits returns the float that i encodes.
func FromBits(i Int) Float { return floatOp(OpBitcast, i.Node) }

// ToInt converts a whole number, below 2**22 (float64: 2**51) in magnitude.
func ToInt(x Float) Int { return intOp(OpToInt, x.Node) }

// ToAnyInt converts any whole number that the signed integer can hold.
func ToAnyInt(x Float) Int { return intOp(OpToAnyInt, x.Node) }

// ToFloat converts an integer, below 2**22 (float64: 2**51) in magnitude.
func ToFloat(i Int) Float { return floatOp(OpToFloat, i.Node) }

// A Step is a number rounded to a multiple of 2**-Bits.
type Step struct {
	Value Float
	Index Int // its low bits are those of the whole number Value·2**Bits
	Bits  int
}

// Nearest rounds x·factor to a multiple of 2**-bits. Adding a number so large that its last
// place is that unit does the rounding, so |x·factor·2**bits| must be below 2**22 (float64: 2**51).
func Nearest[F Real](x Float, factor F, bits int) Step {
	shift := 1.5 * Pow2(x.Width.FractionBits()-bits)
	var sum Float
	if f := operandOf(factor); f.node == nil && f.value == 1 {
		sum = Add(x, shift)
	} else {
		sum = FMA(x, factor, shift)
	}
	return Step{Sub(sum, shift), Bits(sum), bits}
}

// Scale returns y·2**floor(s.Value), where both y and the result are normal.
func (s Step) Scale(y Float) Float {
	return Float{BuildWith(Attrs{Op: OpScaleNormal, Shift: s.Bits}, KindFloat, y.Node, s.Value.Node, s.Index.Node)}
}
