package cmplx

import "math/cmplx"

// These functions have one right answer, which the standard ones give.

// Conj returns x with the sign of its imaginary part flipped.
func Conj(x complex128) complex128 { return cmplx.Conj(x) }

// Inf returns the number whose parts are both +Inf.
func Inf() complex128 { return cmplx.Inf() }

// NaN returns the number whose parts are both NaN.
func NaN() complex128 { return cmplx.NaN() }

// IsInf reports whether x has an infinite part.
func IsInf(x complex128) bool { return cmplx.IsInf(x) }

// IsNaN reports whether x has a part that is NaN, and none that is infinite.
func IsNaN(x complex128) bool { return cmplx.IsNaN(x) }
