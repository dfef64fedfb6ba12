package cmplx

import (
	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/math"
)

// Sqrt returns the root of x in the right half-plane. Its imaginary part has the sign of that of x.
func Sqrt(x complex128) complex128 { return generic.CSqrt(x) }

// Exp returns e**x.
func Exp(x complex128) complex128 { return generic.CExp(x) }

// Log returns the natural logarithm of x, whose imaginary part is [Phase] of x.
func Log(x complex128) complex128 { return generic.CLog(x) }

// Log10 returns the logarithm of x to base 10: each part of [Log], times math.Log10E.
func Log10(x complex128) complex128 {
	log := Log(x)
	return scale(math.Log10E, real(log), imag(log))
}

// Pow returns x**y. The error is at most 4 ULP of the power's modulus, while |y*Log(x)| ≤ 700.
//
// For x = 0 it is 1 if real(y) = 0, and 0 if real(y) > 0. If real(y) < 0,
// it is +Inf+0i for a real y, and otherwise +Inf+Infi.
func Pow(x, y complex128) complex128 { return generic.CPow(x, y) }

// Sin returns the sine of x radians.
func Sin(x complex128) complex128 { return generic.CSin(x) }

// Cos returns the cosine of x radians.
func Cos(x complex128) complex128 { return generic.CCos(x) }

// Tan returns the tangent of x radians. As in C99, both parts are NaN
// if the real one is, where generic.CTan keeps an imaginary zero.
func Tan(x complex128) complex128 {
	if tan := generic.CTan(x); !math.IsNaN(real(tan)) {
		return tan
	}
	return NaN()
}

// Cot returns the reciprocal of [Tan], and [Inf] for x = 0.
func Cot(x complex128) complex128 {
	if x == 0 {
		return Inf()
	}
	tan := Tan(x)
	cot := generic.CDiv(1, tan)
	// The division does not keep the sign of a zero part.
	return complex(math.Copysign(real(cot), real(tan)), math.Copysign(imag(cot), -imag(tan)))
}

// Asin is the inverse of [Sin] whose real part is in [-Pi/2, Pi/2].
func Asin(x complex128) complex128 { return generic.CAsin(x) }

// Acos is the inverse of [Cos] whose real part is in [0, Pi].
func Acos(x complex128) complex128 {
	if math.IsInf(real(x), 0) && math.IsNaN(imag(x)) {
		return complex(imag(x), -real(x)) // C leaves the infinity's sign open, but Go's tests do not
	}
	return generic.CAcos(x)
}

// Atan is the inverse of [Tan] whose real part is in [-Pi/2, Pi/2].
func Atan(x complex128) complex128 { return generic.CAtan(x) }

// Sinh returns (e**x - e**-x)/2.
func Sinh(x complex128) complex128 { return generic.CSinh(x) }

// Cosh returns (e**x + e**-x)/2.
func Cosh(x complex128) complex128 { return generic.CCosh(x) }

// Tanh returns Sinh(x)/Cosh(x), with no overflow on the way. As in C99, both
// parts are NaN if the imaginary one is, where generic.CTanh keeps a real zero.
func Tanh(x complex128) complex128 {
	if tanh := generic.CTanh(x); !math.IsNaN(imag(tanh)) {
		return tanh
	}
	return NaN()
}

// Asinh is the inverse of [Sinh] whose imaginary part is in [-Pi/2, Pi/2].
func Asinh(x complex128) complex128 { return generic.CAsinh(x) }

// Acosh is the inverse of [Cosh] in the right half-plane whose imaginary part is in [-Pi, Pi].
func Acosh(x complex128) complex128 { return generic.CAcosh(x) }

// Atanh is the inverse of [Tanh] whose imaginary part is in [-Pi/2, Pi/2].
func Atanh(x complex128) complex128 { return generic.CAtanh(x) }
