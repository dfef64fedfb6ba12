package math

import "math"

// These functions have one right answer, which the standard ones give.
// Each inlines, so those that the compiler turns into instructions stay so.

// Abs returns x with its sign bit cleared.
func Abs(x float64) float64 { return math.Abs(x) }

// Copysign returns f with the sign bit of sign.
func Copysign(f, sign float64) float64 { return math.Copysign(f, sign) }

// Signbit reports whether the sign bit of x is set, as it is for -0.
func Signbit(x float64) bool { return math.Signbit(x) }

// Max returns the greater of x and y, taking +0 for greater than -0. The result is +Inf if either is,
// and otherwise NaN if either is.
func Max(x, y float64) float64 { return math.Max(x, y) }

// Min returns the lesser of x and y, taking -0 for less than +0. The result is -Inf if either is, and
// otherwise NaN if either is.
func Min(x, y float64) float64 { return math.Min(x, y) }

// Dim returns x-y if that is positive or NaN, and otherwise 0. Two infinities of one sign give NaN.
func Dim(x, y float64) float64 { return math.Dim(x, y) }

// Sqrt returns the square root of x, correctly rounded. It is NaN for x < 0.
func Sqrt(x float64) float64 { return math.Sqrt(x) }

// FMA returns x*y+z, rounded once.
func FMA(x, y, z float64) float64 { return math.FMA(x, y, z) }

// Floor rounds x to a whole number, towards -Inf.
func Floor(x float64) float64 { return math.Floor(x) }

// Ceil rounds x to a whole number, towards +Inf.
func Ceil(x float64) float64 { return math.Ceil(x) }

// Trunc rounds x to a whole number, towards zero.
func Trunc(x float64) float64 { return math.Trunc(x) }

// Round rounds x to the nearest whole number, and halves away from zero.
func Round(x float64) float64 { return math.Round(x) }

// RoundToEven rounds x to the nearest whole number, and halves to the even one.
func RoundToEven(x float64) float64 { return math.RoundToEven(x) }

// Modf splits f at its point, into two parts with its sign. The fraction of an infinity is NaN.
func Modf(f float64) (integer, fractional float64) { return math.Modf(f) }

// Mod returns x - n*y exactly, where n is x/y rounded towards zero. It is NaN if x is infinite or y is
// zero.
func Mod(x, y float64) float64 { return math.Mod(x, y) }

// Remainder is like [Mod], but n is the whole number nearest to x/y, the even one in a tie.
func Remainder(x, y float64) float64 { return math.Remainder(x, y) }

// Frexp splits f into frac * 2**exp, with 0.5 ≤ |frac| < 1. Zeros, infinities and NaN give f and 0.
func Frexp(f float64) (frac float64, exp int) { return math.Frexp(f) }

// Ldexp returns frac * 2**exp, correctly rounded.
func Ldexp(frac float64, exp int) float64 {
	// No larger exponent changes the result, and the standard function's sum of exponents could wrap.
	const limit = 1 << 12
	return math.Ldexp(frac, min(max(exp, -limit), limit))
}

// Logb returns floor(log2|x|). It is -Inf for zeros and +Inf for infinities.
func Logb(x float64) float64 { return math.Logb(x) }

// Ilogb is [Logb] as an integer: [MinInt32] for zeros, and [MaxInt32] for infinities and NaN.
func Ilogb(x float64) int { return math.Ilogb(x) }

// Nextafter returns the neighbour of x on the side of y, or x if the two are equal.
func Nextafter(x, y float64) (r float64) { return math.Nextafter(x, y) }

// Nextafter32 is [Nextafter] for float32.
func Nextafter32(x, y float32) (r float32) { return math.Nextafter32(x, y) }

// Inf returns -Inf for a negative sign, and otherwise +Inf.
func Inf(sign int) float64 { return math.Inf(sign) }

// NaN returns a quiet NaN.
func NaN() float64 { return math.NaN() }

// IsInf reports whether f is an infinity of the given sign. A sign of 0 stands for both.
func IsInf(f float64, sign int) bool { return math.IsInf(f, sign) }

// IsNaN reports whether f is a NaN.
func IsNaN(f float64) (is bool) { return math.IsNaN(f) }

// Float32bits returns the encoding of f.
func Float32bits(f float32) uint32 { return math.Float32bits(f) }

// Float32frombits returns the float32 that b encodes.
func Float32frombits(b uint32) float32 { return math.Float32frombits(b) }

// Float64bits returns the encoding of f.
func Float64bits(f float64) uint64 { return math.Float64bits(f) }

// Float64frombits returns the float64 that b encodes.
func Float64frombits(b uint64) float64 { return math.Float64frombits(b) }
