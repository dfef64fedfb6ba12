package cmplx

import "github.com/devmath-go/devmath/math"

// Abs returns the distance of x from zero, within 1 ULP, with no overflow or underflow on the way.
func Abs(x complex128) float64 { return math.Hypot(real(x), imag(x)) }

// Phase returns the angle of x from the positive real axis, in [-Pi, Pi], within 1 ULP.
func Phase(x complex128) float64 { return math.Atan2(imag(x), real(x)) }

// Polar returns [Abs] and [Phase] of x.
func Polar(x complex128) (r, θ float64) { return Abs(x), Phase(x) }

// Rect is the inverse of [Polar]: the cosine and the sine of θ, each times r.
func Rect(r, θ float64) complex128 {
	sin, cos := math.Sincos(θ)
	return scale(r, cos, sin)
}

// scale returns factor·(re + im·i). The conversions keep Go from fusing a product with the caller's sum.
func scale(factor, re, im float64) complex128 {
	return complex(float64(factor*re), float64(factor*im))
}
