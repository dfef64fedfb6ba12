package main

import (
	"math"
	"math/cmplx"
	"strings"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var (
	standardUnary = map[string]func(float64) float64{
		"Exp": math.Exp, "Exp2": math.Exp2, "Log": math.Log, "Log2": math.Log2, "Sin": math.Sin, "Cos": math.Cos,
		"Tanh": math.Tanh, "Erf": math.Erf, "Expm1": math.Expm1, "Log10": math.Log10, "Log1p": math.Log1p, "Tan": math.Tan,
		"Asin": math.Asin, "Acos": math.Acos, "Atan": math.Atan, "Sinh": math.Sinh, "Cosh": math.Cosh,
		"Asinh": math.Asinh, "Acosh": math.Acosh, "Atanh": math.Atanh, "Cbrt": math.Cbrt, "Logb": math.Logb,
		"Erfc": math.Erfc, "Erfinv": math.Erfinv, "Erfcinv": math.Erfcinv, "Gamma": math.Gamma,
		"J0": math.J0, "J1": math.J1, "Y0": math.Y0, "Y1": math.Y1,
		"Lgamma": func(x float64) float64 { y, _ := math.Lgamma(x); return y },
	}
	standardBinary = map[string]func(float64, float64) float64{
		"Pow": math.Pow, "Atan2": math.Atan2, "Hypot": math.Hypot, "Mod": math.Mod, "Remainder": math.Remainder,
		"Nextafter": math.Nextafter,
	}
	standardComplex = map[string]func(complex128) complex128{
		"CSqrt": cmplx.Sqrt, "CExp": cmplx.Exp, "CLog": cmplx.Log,
		"CSin": cmplx.Sin, "CCos": cmplx.Cos, "CTan": cmplx.Tan, "CSinh": cmplx.Sinh, "CCosh": cmplx.Cosh, "CTanh": cmplx.Tanh,
		"CAsin": cmplx.Asin, "CAcos": cmplx.Acos, "CAtan": cmplx.Atan, "CAsinh": cmplx.Asinh, "CAcosh": cmplx.Acosh, "CAtanh": cmplx.Atanh,
	}
	standardPolar = map[string]func(complex128) float64{"CAbs": cmplx.Abs, "CArg": cmplx.Phase}
)

// standard returns the loop that a Go program would have in the place of the kernel, or nil.
func standard(k suite.Kernel) func([]suite.Slice) {
	switch name := strings.TrimPrefix(k.Function.Name, "Fast"); k.T {
	case ir.Float32:
		return standardLoop[float32](name)
	case ir.Float64:
		return standardLoop[float64](name)
	case ir.Complex64:
		return standardComplexLoop[complex64, float32](name)
	case ir.Complex128:
		return standardComplexLoop[complex128, float64](name)
	}
	return nil
}

func standardLoop[T num.Float](name string) func([]suite.Slice) {
	view := suite.View[T]
	if f := standardUnary[name]; f != nil {
		return func(a []suite.Slice) {
			dst := view(a[0])
			for i, x := range view(a[1]) {
				dst[i] = T(f(float64(x)))
			}
		}
	}
	if f := standardBinary[name]; f != nil {
		return func(a []suite.Slice) {
			dst, y := view(a[0]), view(a[2])
			for i, x := range view(a[1]) {
				dst[i] = T(f(float64(x), float64(y[i])))
			}
		}
	}
	// These compile to instructions, which a call through a func value would hide.
	switch name {
	case "Sqrt":
		return func(a []suite.Slice) {
			dst := view(a[0])
			for i, x := range view(a[1]) {
				dst[i] = T(math.Sqrt(float64(x)))
			}
		}
	case "FMA":
		return func(a []suite.Slice) {
			dst, y, z := view(a[0]), view(a[2]), view(a[3])
			for i, x := range view(a[1]) {
				dst[i] = T(math.FMA(float64(x), float64(y[i]), float64(z[i])))
			}
		}
	case "Sum":
		return func(a []suite.Slice) {
			var sum T
			for _, x := range view(a[1]) {
				sum += x
			}
			view(a[0])[0] = sum
		}
	}
	return nil
}

func standardComplexLoop[T num.Complex, R num.Float](name string) func([]suite.Slice) {
	view := suite.View[T]
	if f := standardComplex[name]; f != nil {
		return func(a []suite.Slice) {
			dst := view(a[0])
			for i, x := range view(a[1]) {
				dst[i] = T(f(complex128(x)))
			}
		}
	}
	if f := standardPolar[name]; f != nil {
		return func(a []suite.Slice) {
			dst := suite.View[R](a[0])
			for i, x := range view(a[1]) {
				dst[i] = R(f(complex128(x)))
			}
		}
	}
	switch name {
	case "Conj":
		return func(a []suite.Slice) {
			dst := view(a[0])
			for i, x := range view(a[1]) {
				dst[i] = T(cmplx.Conj(complex128(x)))
			}
		}
	case "CMul":
		return func(a []suite.Slice) {
			dst, y := view(a[0]), view(a[2])
			for i, x := range view(a[1]) {
				dst[i] = x * y[i]
			}
		}
	case "CDiv":
		return func(a []suite.Slice) {
			dst, y := view(a[0]), view(a[2])
			for i, x := range view(a[1]) {
				dst[i] = x / y[i]
			}
		}
	case "CPow":
		return func(a []suite.Slice) {
			dst, y := view(a[0]), view(a[2])
			for i, x := range view(a[1]) {
				dst[i] = T(cmplx.Pow(complex128(x), complex128(y[i])))
			}
		}
	}
	return nil
}
