package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// The length of a whole slice. Plain pairwise addition could lose half a last place at each
// level, so float32 squares are added as float64, and float64 ones in three parts.

func init() {
	for result, f := range []Function{
		{Name: "Norm", Device: "norm", Doc: "the Euclidean length of x", Special: []string{"Norm(x) = +Inf if any element is infinite, even beside a NaN"}},
		{Name: "Rnorm", Device: "rnorm", Doc: "1/Norm(x)", Special: []string{"Rnorm(x) = 0 if any element is infinite, even beside a NaN"}},
	} {
		f.Family, f.T, f.MaxULP, f.Note = ReduceFamily, floatTypes, 4, "No step on the way overflows or underflows."
		f.Reduction = &Reduction{Inputs: []string{"x"}, Steps: func(c Composer, t Elem, x []Term) Term { return normSteps(c, t, x[0])[result] }}
		define(f)
	}
}

// normSteps returns the length and its reciprocal.
func normSteps(c Composer, t Elem, x Term) []Term {
	peak := c.Apply(maxOfFunction, t, c.Apply(Named("Abs"), t, x)...)[0]
	if t == Float32 {
		sum := c.Apply(sumFunction, Float64, c.Apply(wideSquare, t, x)...)[0]
		return c.Apply(wideRoot, t, sum, peak)
	}
	var sums []Term
	for _, part := range c.Apply(splitSquare, t, x, peak) {
		sums = append(sums, c.Apply(sumFunction, t, part)...)
	}
	return c.Apply(splitRoot, t, append(sums, peak)...)
}

var wideSquare = internal("WideSquare", Float32, func(c *Call) {
	x := c.Float("x").To(W64)
	c.Output("dst", Float64, Mul(x, x).Node)
})

var wideRoot = internal("WideRoot", Float32, func(c *Call) {
	root := Sqrt(Float{Node: c.Input("sum", Float64)})
	setNorms(c, root.To(W32), Div(1, root).To(W32), c.Float("peak"))
})

// splitSquare scales the largest element into [1, 2), and cuts each square at the places 2**-17 and 2**-37.
// For 2**34 elements the sums of the first two parts are still exact, and that of the third is under 1/16 of all.
var splitSquare = internal("SplitSquare", Float64, func(c *Call) {
	x := Scale(c.Float("x"), Neg(peakExponent(c.Scalar("peak"))))
	square := Mul(x, x)
	coarse := Nearest(square, 1, 17).Value
	fine := Nearest(Sub(square, coarse), 1, 37).Value
	c.SetFloat("coarse", coarse)
	c.SetFloat("fine", fine)
	c.SetFloat("rest", Sub(Sub(square, coarse), fine))
})

var splitRoot = internal("SplitRoot", Float64, func(c *Call) {
	root := Sqrt(Add(c.Float("coarse"), Add(c.Float("fine"), c.Float("rest"))))
	peak := c.Float("peak")
	setNorms(c, Scale(root, peakExponent(peak)), Scale(Div(1, root), Neg(peakExponent(peak))), peak)
})

func peakExponent(peak Float) Float { return Exponent(Clamp(peak, W64.Value(1), W64.MaxFinite())) }

// setNorms lets an infinity win over a NaN.
func setNorms(c *Call, norm, reciprocal, peak Float) {
	c.SetFloat("norm", Select(Equal(peak, Inf), Inf, Canonical(norm)))
	c.SetFloat("reciprocal", Select(Equal(peak, Inf), 0, Canonical(reciprocal)))
}
