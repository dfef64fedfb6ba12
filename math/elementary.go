package math

import "github.com/devmath-go/devmath/internal/kernels/scalar"

// Exp returns e**x, within 1 ULP.
func Exp(x float64) float64 { return scalar.ExpF64(x) }

// Exp2 returns 2**x, within 1 ULP, and exactly for a whole x.
func Exp2(x float64) float64 { return scalar.Exp2F64(x) }

// Expm1 returns e**x - 1, within 1 ULP even for x near zero.
func Expm1(x float64) float64 { return scalar.Expm1F64(x) }

// Log returns the natural logarithm of x, within 1 ULP. It is -Inf for zeros and NaN for x < 0.
func Log(x float64) float64 { return scalar.LogF64(x) }

// Log2 is [Log] to base 2. It is exact for a power of two.
func Log2(x float64) float64 { return scalar.Log2F64(x) }

// Log10 is [Log] to base 10. It is exact for a power of ten.
func Log10(x float64) float64 { return scalar.Log10F64(x) }

// Log1p returns the natural logarithm of 1+x, within 1 ULP even for x near zero.
func Log1p(x float64) float64 { return scalar.Log1pF64(x) }

// Pow returns x**y, within 1 ULP, and exactly if a float64 can hold it. It is 1 if x is 1 or y is
// zero, even beside a NaN, and NaN for a finite x < 0 with a finite y that is not whole.
// Special cases aside, a y of 2, 0.5 or -1 gives the bits of x*x, Sqrt(x) or 1/x.
func Pow(x, y float64) float64 { return scalar.PowF64(x, y) }

// Pow10 returns 10**n, within 1 ULP. It is 0 for n < -323 and +Inf for n > 308.
// For |n| ≤ 22 it is correctly rounded, and so equal to the constant 1eN.
func Pow10(n int) float64 {
	const exact = len(exactPowersOfTen)
	switch {
	case 0 <= n && n < exact:
		return exactPowersOfTen[n]
	case -exact < n && n < 0:
		return 1 / exactPowersOfTen[-n]
	}
	return scalar.Exp10F64(float64(n))
}

var exactPowersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Cbrt returns the cube root of x, within 1 ULP, and exactly for a cube.
func Cbrt(x float64) float64 { return scalar.CbrtF64(x) }

// Hypot returns the length of the vector (p, q), within 1 ULP, with no overflow or underflow on the
// way. It is +Inf if either is infinite, even beside a NaN.
func Hypot(p, q float64) float64 { return scalar.HypotF64(p, q) }

// Sin returns the sine of x radians, within 1 ULP however large x is. It is NaN for infinities.
func Sin(x float64) float64 { return scalar.SinF64(x) }

// Cos returns the cosine of x radians, within 1 ULP however large x is. It is NaN for infinities.
func Cos(x float64) float64 { return scalar.CosF64(x) }

// Sincos returns the results of [Sin] and [Cos], in less time than the two calls.
func Sincos(x float64) (sin, cos float64) { return scalar.SincosF64(x) }

// Tan returns the tangent of x radians, within 1 ULP however large x is. It is NaN for infinities.
func Tan(x float64) float64 { return scalar.TanF64(x) }

// Asin returns the angle in [-Pi/2, Pi/2] whose sine is x, within 1 ULP. It is NaN for |x| > 1.
func Asin(x float64) float64 { return scalar.AsinF64(x) }

// Acos returns the angle in [0, Pi] whose cosine is x, within 1 ULP. It is NaN for |x| > 1.
func Acos(x float64) float64 { return scalar.AcosF64(x) }

// Atan returns the angle in [-Pi/2, Pi/2] whose tangent is x, within 1 ULP.
func Atan(x float64) float64 { return scalar.AtanF64(x) }

// Atan2 returns the angle of the point (x, y), in [-Pi, Pi] and with the sign of y, within 1 ULP.
func Atan2(y, x float64) float64 { return scalar.Atan2F64(y, x) }

// Sinh returns the hyperbolic sine of x, within 1 ULP.
func Sinh(x float64) float64 { return scalar.SinhF64(x) }

// Cosh returns the hyperbolic cosine of x, within 1 ULP.
func Cosh(x float64) float64 { return scalar.CoshF64(x) }

// Tanh returns the hyperbolic tangent of x, within 1 ULP.
func Tanh(x float64) float64 { return scalar.TanhF64(x) }

// Asinh is the inverse of [Sinh], within 1 ULP.
func Asinh(x float64) float64 { return scalar.AsinhF64(x) }

// Acosh is the inverse of [Cosh], within 1 ULP. It is NaN for x < 1.
func Acosh(x float64) float64 { return scalar.AcoshF64(x) }

// Atanh is the inverse of [Tanh], within 1 ULP. It is ±Inf for ±1 and NaN for |x| > 1.
func Atanh(x float64) float64 { return scalar.AtanhF64(x) }
