package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// GELU gives y = x·Φ(x), where Φ is the normal distribution function. Both are BFloat16, and the steps
// between are float32. Every result is within 0.501 ULP, and that of -Inf is -0.
var GELU = expr.MustCompile(func(f *expr.Formula) {
	x := expr.To[float32](expr.Input[num.BFloat16](f, "x"))
	// The usual spelling, x·(1 + erf(x/√2))/2, cancels to nothing below -5, and gives NaN for -Inf.
	f.Output("y", expr.To[num.BFloat16](expr.GELU(x)))
})

// Softmax turns each row of x into the probabilities y. Both are BFloat16, and the steps between are float32.
// Every result is within 0.51 ULP.
//
// An element of -Inf is masked, and gets 0. So a fully masked row gives all zeros, and adds nothing to
// an attention's output. Elements of +Inf share the whole probability. A NaN makes all of its row NaN.
var Softmax = expr.MustCompile(func(f *expr.Formula) {
	x := expr.To[float32](expr.Input[num.BFloat16](f, "x"))
	// Subtracting the largest keeps the powers in range. The floor and the selection avoid Inf - Inf.
	largest := expr.Fmax(expr.MaxOf(x), -math.MaxFloat32)
	e := expr.Exp(expr.Select(expr.Equal(x, largest), 0, expr.Sub(x, largest)))
	total := expr.Sum(e)
	f.Output("y", expr.To[num.BFloat16](expr.Mul(e, expr.Select(expr.Equal(total, 0), 0, expr.Recip(total)))))
})
