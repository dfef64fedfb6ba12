package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) FastTanh() *Function {
	return fasterThan(Catalog{}.Tanh(), "fast_tanhf", 3.5, unary(fastTanh))
}

// fastTanh takes |x| = n·log(2)/2 + r with a whole n. With T = 2**n and t = tanh r, the addition theorem gives
//
//	tanh|x| = ((T-1) + (T+1)·t) / ((T+1) + (T-1)·t).
//
// Error budget of FastTanh, in ULP, near x = 0.52:
//
//	                                                   float32  float64
//	the fit of t, and log 2 in one word, there            0.30     0.34
//	evaluating t                                          0.21     0.21
//	rounding the numerator                                0.90     0.90
//	rounding the denominator                              0.86     0.86
//	the last rounding                                     0.50     0.50
//	total                                                 2.77     2.81
//	where T+1 is first rounded, and tanh is all but 1     3.50     3.50
func fastTanh(x Float) Float {
	const radius = 0.1734 // just over log(2)/4
	w := x.Width
	a := Min(Abs(x), ByWidth(w, 10, 20)) // from where the result is 1
	n := Nearest(a, 2*math.Log2E, 0)
	r := FMA(n.Value, -math.Ln2/2, a)
	square := Mul(r, r)
	p := polynomial(square, fit.Minimax{Of: "(tanh(sqrt(x))/sqrt(x)-1)/x", Weight: "x", Hi: radius * radius, Terms: ByWidth(w, 2, 6)})
	t := FMA(Mul(r, square), p, r)

	power := n.Scale(x.Const(1))
	below, above := Sub(power, 1), Add(power, 1)
	return Rare(IsNaN(x), NaN, Copysign(Div(FMA(above, t, below), FMA(below, t, above)), x))
}
