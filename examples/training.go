package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
)

// Dropout sets each element of x to 0 with the probability p, and divides the others by 1 - p, which keeps the mean.
// Both x and y are float32, and y may be x. Element i is dropped if vecmath.Uniform's number offset + i for the
// seed is below p. So the same seed and offset drop the same elements of a gradient, on any machine, with no mask stored.
//
// A dropped element is 0 even if it was NaN or infinite. A p of 1 drops all, and one outside [0, 1] gives only NaN.
var Dropout = expr.MustCompile(func(f *expr.Formula) {
	x, p := expr.Input[float32](f, "x"), expr.Parameter[float32](f, "p")
	u := expr.Uniform[float32](expr.Parameter[uint64](f, "seed"), expr.Add(expr.Index[uint64](f), expr.Parameter[uint64](f, "offset")))
	p = expr.Select(expr.Equal(p, expr.Saturate(p)), p, math.NaN())
	f.Output("y", expr.Select(expr.Less(u, p), 0, expr.Mul(x, expr.Recip(expr.Sub(1, p)))))
})

// Adam takes step number t, from 1 on, of that optimizer. From the weights w, their gradient g, and its running
// means m and v, it gives newW, newM and newV. All are float32, and each output may be its input.
//
//	newM = beta1·m + (1 - beta1)·g
//	newV = beta2·v + (1 - beta2)·g²
//	newW = w - rate · newM/(1 - beta1^t) / (√(newV/(1 - beta2^t)) + eps)
//
// Under the root, 2⁻¹⁰⁰ is added to newV, which cannot hold the square of a tiny gradient. So even with an eps
// of 0, no step is too long, and a gradient of 0 moves nothing.
// Where newV overflows, from about |g| = 6e20 on, the weight stays as it is.
// A gradient that is NaN or infinite makes its own weight NaN, and no other.
var Adam = expr.MustCompile(func(f *expr.Formula) {
	w, g, m, v := expr.Input[float32](f, "w"), expr.Input[float32](f, "g"), expr.Input[float32](f, "m"), expr.Input[float32](f, "v")
	// In float32, 1 - beta2 would have only four digits.
	β1, β2, t := expr.Parameter[float64](f, "beta1"), expr.Parameter[float64](f, "beta2"), expr.Parameter[float64](f, "t")
	rate, eps := expr.Parameter[float64](f, "rate"), expr.Parameter[float64](f, "eps")
	single := expr.To[float32]

	m = expr.FMA(m, single(β1), expr.Mul(g, single(expr.Sub(1, β1))))
	v = expr.FMA(expr.Mul(g, single(expr.Sub(1, β2))), g, expr.Mul(v, single(β2)))
	// The corrections move out of the quotient, and are computed once.
	root := expr.Sqrt(expr.Sub(1, expr.Pow(β2, t)))
	stride := expr.Div(expr.Mul(rate, root), expr.Sub(1, expr.Pow(β1, t)))
	size := expr.Add(expr.Sqrt(expr.Add(v, 0x1p-100)), single(expr.Mul(eps, root)))
	f.Output("newW", expr.FMA(expr.Div(m, size), single(expr.Neg(stride)), w))
	f.Output("newM", m)
	f.Output("newV", v)
})
