package math

import (
	"math"

	"github.com/devmath-go/devmath/internal/kernels/scalar"
)

// Erf returns the error function of x, within 1 ULP.
func Erf(x float64) float64 { return scalar.ErfF64(x) }

// Erfc returns 1 - Erf(x), within 2 ULP even where that is tiny.
func Erfc(x float64) float64 { return scalar.ErfcF64(x) }

// Erfinv is the inverse of [Erf], within 2 ULP. It is ±Inf for ±1 and NaN for |x| > 1.
func Erfinv(x float64) float64 { return scalar.ErfinvF64(x) }

// Erfcinv is the inverse of [Erfc], within 2 ULP. It is +Inf for 0, -Inf for 2, and NaN outside [0,
// 2].
func Erfcinv(x float64) float64 { return scalar.ErfcinvF64(x) }

// Gamma returns the gamma function of x, within 2 ULP, and exactly if a float64 can hold it. It is
// ±Inf for ±0, and NaN for -Inf and the negative whole numbers.
func Gamma(x float64) float64 { return scalar.GammaF64(x) }

// Lgamma returns the natural logarithm of |Gamma(x)|, and the sign of Gamma(x), which is 1 where that
// has none. The error is at most 2 ULP. Poles give +Inf, and an infinity gives itself.
func Lgamma(x float64) (lgamma float64, sign int) {
	if math.IsInf(x, -1) {
		return x, 1
	}
	lgamma, signOrZero := scalar.LgammaSignF64(x)
	return lgamma, int(signOrZero | 1)
}

// J0 returns the Bessel function of the first kind and order 0. The error is at most 2 ULP; for |x| >
// 50, of the larger of the result and the amplitude sqrt(2/(Pi*|x|)).
func J0(x float64) float64 { return scalar.J0F64(x) }

// J1 is like [J0], for order 1. It is +0 for both infinities.
func J1(x float64) float64 {
	if math.IsInf(x, -1) {
		return 0
	}
	return scalar.J1F64(x)
}

// Y0 returns the Bessel function of the second kind and order 0, with the error of [J0]. It is -Inf
// for zeros and NaN for x < 0.
func Y0(x float64) float64 { return scalar.Y0F64(x) }

// Y1 is like [Y0], for order 1.
func Y1(x float64) float64 { return scalar.Y1F64(x) }
