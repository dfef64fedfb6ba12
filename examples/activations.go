package examples

import (
	"math"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// GELU gives y = x·Φ(x), where Φ is the normal distribution function. Both are BFloat16, and the steps
// between are float32. Every result is within 0.501 ULP, and that of -Inf is -0.
var GELU = MustCompile(func(f *Formula) {
	x := To[float32](Input[num.BFloat16](f, "x"))
	// The usual spelling of Φ, (1 + erf(x/√2))/2, cancels to nothing below -5.
	// Φ is 0 in float32 below -15, so the floor changes no result but that of -Inf·0.
	f.Output("y", To[num.BFloat16](Mul(Fmax(x, -20), NormCDF(x))))
})

// Softmax turns each row of x into the probabilities y. Both are BFloat16, and the steps between are float32.
// Every result is within 0.51 ULP.
//
// An element of -Inf is masked, and gets 0. So a fully masked row gives all zeros, and adds nothing to
// an attention's output. Elements of +Inf share the whole probability. A NaN makes all of its row NaN.
var Softmax = MustCompile(func(f *Formula) {
	x := To[float32](Input[num.BFloat16](f, "x"))
	// Subtracting the largest keeps the powers in range. The floor and the selection avoid Inf - Inf.
	largest := Fmax(MaxOf(x), -math.MaxFloat32)
	e := Exp(Select(Equal(x, largest), 0, Sub(x, largest)))
	total := Sum(e)
	f.Output("y", To[num.BFloat16](Mul(e, Select(Equal(total, 0), 0, Recip(total)))))
})
