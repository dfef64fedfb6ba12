package examples

import (
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/generic"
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
	f.Output("count", escapeTimeStep(cx, cy, limit))
})

//devmath:kernel uniform=limit
func escapeTime(cx, cy float32, limit int32) (count int32) {
	for x, y := cx, cy; x*x+y*y <= 4 && count < limit; count++ {
		x, y = x*x-y*y+cx, generic.FMA(x+x, y, cy)
	}
	return count
}
