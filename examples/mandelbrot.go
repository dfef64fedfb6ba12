package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
)

// Mandelbrot gives the int32 count of each pixel of an image, whose width is the [expr.RowLength]. That is how
// often z = z² + c is taken, from z = c on, before |z| passes 2; or the int32 limit, if that comes first.
// The first pixel is c = left + top·i, and each is a step to the right of the one before, or below the one above.
//
// These are float32, so a step below about 1e-7 repeats pixels. A c that is huge, infinite or NaN has the count 0.
var Mandelbrot = expr.MustCompile(func(f *expr.Formula) {
	step, limit := expr.Parameter[float32](f, "step"), expr.Parameter[int32](f, "limit")
	cx := expr.Add(expr.Parameter[float32](f, "left"), expr.Mul(expr.Column[float32](f), step))
	cy := expr.Sub(expr.Parameter[float32](f, "top"), expr.Mul(expr.Row[float32](f), step))

	// The limit of While is fixed with the formula, so one that a run gives is part of the condition.
	last := expr.While(math.MaxInt32, []expr.Value{cx, cy, expr.Constant[int32](f, 0)},
		func(state []expr.Value) expr.Value {
			x, y, count := state[0], state[1], state[2]
			return expr.And(expr.LessEq(expr.Add(expr.Mul(x, x), expr.Mul(y, y)), 4), expr.Less(count, limit))
		},
		func(state []expr.Value) []expr.Value {
			x, y, count := state[0], state[1], state[2]
			return []expr.Value{expr.Add(expr.Sub(expr.Mul(x, x), expr.Mul(y, y)), cx), expr.FMA(expr.Add(x, x), y, cy), expr.Add(count, 1)}
		})
	f.Output("count", last[2])
})
