package examples

import "github.com/devmath-go/devmath/expr"

// RMSNorm divides each row of x by its root mean square, and multiplies by the weight of each column:
//
//	y = x / √(mean(x²) + eps) · weight
//
// All are float32, and y may be x. Before the weight, the error is at most 3 ULP for any finite row, however huge or tiny.
// A row of zeros gives zeros, even if eps is 0. A NaN makes its row NaN; an infinity gives NaN, and 0 beside it.
var RMSNorm = expr.MustCompile(func(f *expr.Formula) {
	x, weight, eps := expr.Input[float32](f, "x"), expr.ColumnInput[float32](f, "weight"), expr.Parameter[float64](f, "eps")
	// The square of a float32 neither overflows nor underflows in float64.
	wide := expr.To[float64](x)
	square := expr.Add(expr.Div(expr.Dot(wide, wide), expr.Columns[float64](f)), eps)
	scale := expr.Select(expr.Equal(square, 0), 0, expr.Rsqrt(square))
	// A float32 cannot hold that for the most extreme rows, so it comes as two factors. The second is usually 1.
	most := expr.Clamp(scale, 0x1p-100, 0x1p100)
	rest := expr.Div(scale, most)
	f.Output("y", expr.Mul(expr.Mul(expr.Mul(x, expr.To[float32](most)), expr.To[float32](rest)), weight))
})

// LayerNorm gives each row of x the mean 0 and the variance 1, and then the weight and the bias of each column:
//
//	y = (x - mean(x)) / √(variance(x) + eps) · weight + bias
//
// All are float32, and y may be x. The statistics are float64, so they hold for any finite row, even one
// whose spread is tiny beside its mean. A constant row gives the bias, even if eps is 0. A NaN or an infinity makes its row NaN.
var LayerNorm = expr.MustCompile(func(f *expr.Formula) {
	x, eps := expr.Input[float32](f, "x"), expr.Parameter[float64](f, "eps")
	weight, bias := expr.ColumnInput[float32](f, "weight"), expr.ColumnInput[float32](f, "bias")
	single, double, n := expr.To[float32], expr.To[float64], expr.Columns[float64](f)
	mean := expr.Div(expr.Sum(double(x)), n)
	deviation := expr.Sub(double(x), mean)
	variance := expr.Div(expr.Dot(deviation, deviation), n)
	scale := expr.Select(expr.Equal(variance, 0), 0, expr.Rsqrt(expr.Add(variance, eps)))

	// The rest is float32, which is several times as fast. That cannot hold the scale of a tiny row, which is therefore enlarged.
	enlarge := expr.Select(expr.Greater(scale, 0x1p100), expr.Constant[float64](f, 0x1p64), 1)
	factor := single(expr.Div(scale, enlarge))
	// The mean may be millions of deviations from 0, so it is taken off in two parts.
	shift := expr.Mul(expr.Neg(mean), expr.Mul(double(factor), enlarge))
	high := single(shift)
	low := single(expr.Sub(shift, double(high)))
	normal := expr.Add(expr.FMA(expr.Mul(x, single(enlarge)), factor, high), low)
	f.Output("y", expr.FMA(normal, weight, bias))
})
