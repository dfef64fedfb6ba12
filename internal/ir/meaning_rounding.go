package ir

import (
	"cmp"
	"math"

	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// nearest is the meaning of the arithmetic operations.
func nearest(op Op, w Width, x, y, z float64) float64 {
	// Rounding to float64 first is harmless for +, -, ×, ÷ and √ on float32.
	switch op {
	case OpAdd:
		return w.Round(x + y)
	case OpSub:
		return w.Round(x - y)
	case OpMul:
		return w.Round(x * y)
	case OpDiv:
		return w.Round(x / y)
	case OpSqrt:
		return w.Round(math.Sqrt(x))
	}
	result := math.FMA(x, y, z)
	if w == W64 || result == 0 || !finite(result) {
		return result
	}
	// A second rounding can only go wrong from halfway between two float32 values, which takes
	// at most 25 bits. From there, a step towards the exact result breaks the tie.
	const belowHalfway = 1<<(53-25) - 1
	if math.Float64bits(result)&belowHalfway == 0 {
		if missing := compareFMA(x, y, z, result); missing != 0 {
			result = math.Nextafter(result, math.Inf(missing))
		}
	}
	return w.Round(result)
}

// inMode is the meaning of the arithmetic operations in a directed mode.
func inMode(op Op, w Width, x, y, z float64, mode num.Rounding) float64 {
	result := nearest(op, w, x, y, z)
	if !finite(x) || !finite(y) || !finite(z) || result != result || op == OpDiv && y == 0 {
		return result
	}
	var missing int // the sign of the exact result less the rounded one
	switch {
	case !finite(result):
		missing = -int(math.Copysign(1, result))
	case op == OpAdd:
		return inMode(OpFMA, w, x, 1, y, mode)
	case op == OpDiv:
		missing = compareFMA(-result, y, x, 0) * int(math.Copysign(1, y))
	case op == OpSqrt:
		missing = compareFMA(-result, result, x, 0)
	default:
		missing = compareFMA(x, y, z, result)
	}
	if op == OpFMA && missing == 0 && mode == num.ToNegativeInf {
		return -nearest(op, w, -x, y, -z) // which differs in the sign of a zero
	}
	return w.Value(stepped(w.Bits(result), math.Signbit(result), missing, mode))
}

// BitsIn rounds v to a format in the given mode, and encodes it.
func BitsIn(f format.Format, v float64, mode num.Rounding) uint64 {
	if v != v {
		return f.Bits(v)
	}
	v = f.Saturate(v)
	return stepped(f.Bits(v), math.Signbit(v), cmp.Compare(v, f.Round(v)), mode)
}

// stepped turns the encoding of a nearest value into that for a mode, given the sign of what it misses.
func stepped(bits uint64, negative bool, missing int, mode num.Rounding) uint64 {
	outward := missing < 0 == negative // the exact value has the greater magnitude
	wanted := mode == num.ToZero && !outward || mode == num.ToNegativeInf && missing < 0 || mode == num.ToPositiveInf && missing > 0
	switch {
	case missing == 0 || !wanted:
		return bits
	case outward:
		return bits + 1
	}
	return bits - 1
}

func finite(x float64) bool { return x-x == 0 }
