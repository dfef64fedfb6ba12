// Package library has functions of other packages, written again in the Go that a kernel may use.
// The translator inlines MathDim for math.Dim, BitsLen32 for bits.Len32, and so on. No program calls them.
package library

import (
	"math"

	"github.com/devmath-go/devmath/generic"
)

// These are the functions of math whose special cases or types differ from those of the step with their name.

func MathNaN() float64 { return generic.NaN[float64](0) }

func MathInf(sign int) float64 {
	inf := math.Float64frombits(0x7FF << 52)
	if sign < 0 {
		return -inf
	}
	return inf
}

func MathIsInf(x float64, sign int) bool {
	return sign >= 0 && x > math.MaxFloat64 || sign <= 0 && x < -math.MaxFloat64
}

func MathMax(x, y float64) float64 {
	if MathIsInf(x, 1) || MathIsInf(y, 1) {
		return MathInf(1)
	}
	return max(x, y)
}

func MathMin(x, y float64) float64 {
	if MathIsInf(x, -1) || MathIsInf(y, -1) {
		return MathInf(-1)
	}
	return min(x, y)
}

func MathDim(x, y float64) float64 {
	if x-y <= 0 {
		return 0
	}
	return x - y
}

func MathModf(x float64) (whole, fraction float64) {
	whole = generic.Trunc(x)
	return whole, generic.Copysign(x-whole, x)
}

func MathFrexp(x float64) (float64, int) {
	fraction, exponent := generic.Frexp(x)
	return fraction, int(exponent)
}

func MathIlogb(x float64) int { return int(generic.Ilogb(x)) }

func MathNextafter(x, y float64) float64 { return nextafter(x, y) }

func MathNextafter32(x, y float32) float32 { return nextafter(x, y) }

func nextafter[T float32 | float64](x, y T) T {
	if x == y {
		return x
	}
	return generic.Nextafter(x, y)
}

func MathPow10(n int) float64 {
	if -22 <= n && n < 0 {
		return 1 / generic.Exp10(float64(-n))
	}
	return generic.Exp10(float64(n))
}

func MathLgamma(x float64) (float64, int) {
	if MathIsInf(x, -1) {
		return x, 1
	}
	y, signOrZero := generic.LgammaSign(x)
	return y, int(signOrZero | 1)
}

func MathJ1(x float64) float64 {
	if MathIsInf(x, -1) {
		return 0
	}
	return generic.J1(x)
}
