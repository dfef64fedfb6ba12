package everyday

import (
	std "math"
	stdcmplx "math/cmplx"
	"slices"

	"github.com/devmath-go/devmath/math"
	"github.com/devmath-go/devmath/math/cmplx"
)

// Cases returns them all. The exact functions, such as Sqrt and Mod, are Go's own, and so have none.
func Cases() []Case { return slices.Concat(elementary(), special(), complexes()) }

var inf, nan = std.Inf(1), std.NaN()

func elementary() []Case {
	return slices.Concat(
		unary("Exp", std.Exp, math.Exp, between(-10, 10), between(-1, 0), is(0), is(1), is(-inf), is(-900), is(1000), is(nan),
			between(-745, -700), half(-inf, between(-10, 0))),
		unary("Exp2", std.Exp2, math.Exp2, between(-20, 20), whole[float64](-10, 10)),
		unary("Expm1", std.Expm1, math.Expm1, between(-1, 1), decades(1e-12, 1e-6), is(0), is(-50)),
		unary("Log", std.Log, math.Log, decades(1e-6, 1e6), between(0.9, 1.1), is(1), is(0), is(-1), is(nan), is(inf), half(0, between(0, 1))),
		unary("Log2", std.Log2, math.Log2, decades(1e-6, 1e6), is(1024)),
		unary("Log10", std.Log10, math.Log10, decades(1e-6, 1e6), is(0)),
		unary("Log1p", std.Log1p, math.Log1p, between(0, 1), decades(1e-12, 1e-6), is(0), is(-1)),
		binary("Pow", std.Pow, math.Pow, []pair[float64, float64]{
			{decades(0.01, 100), between(-10, 10)}, {between(0, 1), is(2.2)}, {between(-10, 10), is(2)}, {between(-10, 10), is(3)},
			{between(0, 10), is(0.5)}, {between(0.1, 10), is(-1)}, {between(0, 10), is(1)}, {between(0, 10), is(0)},
			{is(2), whole[float64](-20, 20)}, {is(10), whole[float64](-10, 10)}, {is(-1), whole[float64](0, 100)}, {is(1), between(0, 10)},
			{is(0), is(2)}, {is(0), is(3)}, {is(-3), is(2)}, {is(nan), is(2.5)}, {is(-2), is(0.3)}, {is(0.5), is(2000)},
			{is(0.999), whole[float64](200, 10000)}, {half(0, between(0, 1)), is(3)},
		}),
		unary("Pow10", std.Pow10, math.Pow10, whole[int](0, 18), whole[int](-10, 10), whole[int](-300, 300)),
		unary("Cbrt", std.Cbrt, math.Cbrt, between(-1000, 1000), is(0)),
		binary("Hypot", std.Hypot, math.Hypot, []pair[float64, float64]{
			{between(-10, 10), between(-10, 10)}, {is(3), is(4)}, {is(0), is(0)}, {between(-10, 10), is(0)}, {is(inf), is(1)},
		}),
		unary("Sin", std.Sin, math.Sin, between(-6.3, 6.3), between(0, 0.5), is(0), is(1), decades(1e3, 1e8), decades(1e10, 1e15), is(nan)),
		unary("Cos", std.Cos, math.Cos, between(-6.3, 6.3), between(0, 0.5), is(0)),
		unary("Sincos", both(std.Sincos), both(math.Sincos), between(-6.3, 6.3), between(0, 0.5), is(0)),
		unary("Tan", std.Tan, math.Tan, between(-1.5, 1.5), between(0, 0.5), is(0)),
		unary("Asin", std.Asin, math.Asin, between(-1, 1), between(0, 0.3), is(0), is(1), is(2)),
		unary("Acos", std.Acos, math.Acos, between(-1, 1), between(0.99, 1), is(1)),
		unary("Atan", std.Atan, math.Atan, between(-10, 10), between(0, 0.5), is(0), is(1), is(inf)),
		binary("Atan2", std.Atan2, math.Atan2, []pair[float64, float64]{
			{between(-10, 10), between(-10, 10)}, {between(0.1, 0.2), is(1)}, {is(0), is(1)}, {is(1), is(0)}, {is(0), is(0)},
		}),
		unary("Sinh", std.Sinh, math.Sinh, between(-5, 5), between(0, 0.4), is(0)),
		unary("Cosh", std.Cosh, math.Cosh, between(-5, 5), is(0), is(1000)),
		unary("Tanh", std.Tanh, math.Tanh, between(-5, 5), between(-0.5, 0.5), is(0), is(50)),
		unary("Asinh", std.Asinh, math.Asinh, between(-10, 10), is(0)),
		unary("Acosh", std.Acosh, math.Acosh, between(1, 10), is(1)),
		unary("Atanh", std.Atanh, math.Atanh, between(-1, 1), is(0), is(1)),
	)
}

func special() []Case {
	orders := []pair[int, float64]{
		{whole[int](2, 2), between(0, 10)}, {whole[int](5, 5), between(10, 100)}, {whole[int](50, 50), between(1, 40)}, {whole[int](50, 50), between(60, 200)},
	}
	return slices.Concat(
		unary("Erf", std.Erf, math.Erf, between(-3, 3), between(-0.5, 0.5), is(0), is(10), is(-inf)),
		unary("Erfc", std.Erfc, math.Erfc, between(-3, 6), between(0, 0.5), between(10, 25), is(0), is(40), is(-10)),
		unary("Erfinv", std.Erfinv, math.Erfinv, between(-1, 1), between(-0.5, 0.5), is(0), is(1)),
		unary("Erfcinv", std.Erfcinv, math.Erfcinv, between(0, 2), decades(1e-15, 1e-3)),
		unary("Gamma", std.Gamma, math.Gamma, between(0.1, 20), whole[float64](1, 20), between(-20, 0), between(40, 170), is(0.5), is(-2.5), is(200), is(0)),
		unary("Lgamma", first(std.Lgamma), first(math.Lgamma), between(0.1, 10), whole[float64](1, 100), decades(100, 1e6), between(-10, 0), is(1), is(0.5), is(0)),
		unary("J0", std.J0, math.J0, between(0, 20), between(20, 1000), is(1), is(0)),
		unary("J1", std.J1, math.J1, between(0, 20), is(1), is(0)),
		unary("Y0", std.Y0, math.Y0, between(0.1, 20), is(1), is(0)),
		unary("Y1", std.Y1, math.Y1, between(0.1, 20), is(1)),
		binary("Jn", std.Jn, math.Jn, orders),
		binary("Yn", std.Yn, math.Yn, orders),
	)
}

func complexes() []Case {
	square, reals, imaginaries := plane(between(-3, 3), between(-3, 3)), plane(between(-3, 3), is(0)), plane(is(0), between(-3, 3))
	zero := plane(is(0), is(0))
	return slices.Concat(
		unary("cmplx.Abs", stdcmplx.Abs, cmplx.Abs, square),
		unary("cmplx.Phase", stdcmplx.Phase, cmplx.Phase, square),
		unary("cmplx.Sqrt", stdcmplx.Sqrt, cmplx.Sqrt, square, reals, zero),
		unary("cmplx.Exp", stdcmplx.Exp, cmplx.Exp, square, imaginaries, zero),
		unary("cmplx.Log", stdcmplx.Log, cmplx.Log, square, reals),
		binary("cmplx.Pow", stdcmplx.Pow, cmplx.Pow, []pair[complex128, complex128]{{square, square}, {square, plane(is(2), is(0))}}),
		unary("cmplx.Sin", stdcmplx.Sin, cmplx.Sin, square, reals),
		unary("cmplx.Cos", stdcmplx.Cos, cmplx.Cos, square),
		unary("cmplx.Tan", stdcmplx.Tan, cmplx.Tan, square),
		unary("cmplx.Cot", stdcmplx.Cot, cmplx.Cot, square),
		unary("cmplx.Asin", stdcmplx.Asin, cmplx.Asin, square, reals),
		unary("cmplx.Acos", stdcmplx.Acos, cmplx.Acos, square),
		unary("cmplx.Atan", stdcmplx.Atan, cmplx.Atan, square, reals),
		unary("cmplx.Sinh", stdcmplx.Sinh, cmplx.Sinh, square),
		unary("cmplx.Cosh", stdcmplx.Cosh, cmplx.Cosh, square),
		unary("cmplx.Tanh", stdcmplx.Tanh, cmplx.Tanh, square),
		unary("cmplx.Asinh", stdcmplx.Asinh, cmplx.Asinh, square),
		unary("cmplx.Acosh", stdcmplx.Acosh, cmplx.Acosh, square),
		unary("cmplx.Atanh", stdcmplx.Atanh, cmplx.Atanh, square),
	)
}

func both(sincos func(float64) (sin, cos float64)) func(float64) complex128 {
	return func(x float64) complex128 { return complex(sincos(x)) }
}

func first(lgamma func(float64) (float64, int)) func(float64) float64 {
	return func(x float64) float64 { y, _ := lgamma(x); return y }
}
