package examples

import (
	"math"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// GELU gives y = x·(1 + erf(x/√2))/2. Both are BFloat16, and the steps between are float32.
var GELU = MustCompile(func(f *Formula) {
	x := To[float32](Input[num.BFloat16](f, "x"))
	y := Mul(Mul(x, 0.5), Add(1, Erf(Mul(x, 1/math.Sqrt2))))
	f.Output("y", To[num.BFloat16](y))
})

// Softmax turns each row of x into the probabilities y. Both are BFloat16, and the steps between are float32.
var Softmax = MustCompile(func(f *Formula) {
	x := To[float32](Input[num.BFloat16](f, "x"))
	e := Exp(Sub(x, MaxOf(x)))
	f.Output("y", To[num.BFloat16](Mul(e, Recip(Sum(e)))))
})
