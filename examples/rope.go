package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
)

// RoPEInterleaved applies the rotary position embedding to heads in which neighbours make a pair, as in GPT-J.
// A row of x is one head, as complex64 pairs, and y may be x. Each row has an int32 position, and base is often 10,000.
// Pair i of n turns by the angle
//
//	position · base^(-i/n)
//
// That is reduced in float64, so the error is under 3e-7 of a pair's length up to position 2²⁴. A pair that is not finite gives none that is.
var RoPEInterleaved = expr.MustCompile(func(f *expr.Formula) {
	pair := expr.Input[complex64](f, "x")
	f.Output("y", expr.Complex(rotate(f, expr.Real(pair), expr.Imag(pair))))
})

// RoPEHalves is [RoPEInterleaved] for heads whose two halves make the pairs, as in GPT-NeoX. The halves x1 and x2
// give y1 and y2. All are float32, and the stride of a [expr.Matrix] picks each out of the heads, with no copy.
var RoPEHalves = expr.MustCompile(func(f *expr.Formula) {
	y1, y2 := rotate(f, expr.Input[float32](f, "x1"), expr.Input[float32](f, "x2"))
	f.Output("y1", y1)
	f.Output("y2", y2)
})

func rotate(f *expr.Formula, x1, x2 expr.Value) (y1, y2 expr.Value) {
	position, base := expr.To[float64](expr.RowInput[int32](f, "position")), expr.Parameter[float64](f, "base")
	// This depends only on the column, so it is not computed for each row.
	turnsPerPosition := expr.Div(expr.Pow(base, expr.Neg(expr.Div(expr.Column[float64](f), expr.Columns[float64](f)))), 2*math.Pi)
	turns := expr.Mul(position, turnsPerPosition)
	sin, cos := expr.SincosPi(expr.Mul(expr.To[float32](expr.Sub(turns, expr.RoundToEven(turns))), 2))
	return expr.FMA(x1, cos, expr.Neg(expr.Mul(x2, sin))), expr.FMA(x2, cos, expr.Mul(x1, sin))
}
