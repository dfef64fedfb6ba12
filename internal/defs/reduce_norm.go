package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// The length of a whole slice is sqrt(Σ x²). Plain pairwise addition could lose half a last place at each
// of its levels, so float32 squares are added as float64, and float64 ones in three parts. Package
// formula joins the steps below with the folds between them.

func (Catalog) Norm() *Function {
	return defineLength(Function{
		Name: "Norm", Device: "norm", Doc: "the Euclidean length of x",
		Special: []string{"Norm(x) = +Inf if any element is infinite, even beside a NaN"},
	})
}

func (Catalog) Rnorm() *Function {
	return defineLength(Function{
		Name: "Rnorm", Device: "rnorm", Doc: "1/Norm(x)",
		Special: []string{"Rnorm(x) = 0 if any element is infinite, even beside a NaN"},
	})
}

func defineLength(f Function) *Function {
	f.Family, f.T, f.Reduction = ReduceFamily, floatTypes, &Reduction{Inputs: []string{"x"}}
	f.MaxULP, f.Note = 4, "No step on the way overflows or underflows."
	return define(f)
}

// WideSquare squares a float32 as a float64, which is exact.
func (Catalog) WideSquare() *Function {
	return internal("WideSquare", Float32, func(c *Call) {
		x := c.Float("x").To(W64)
		c.Output("dst", Float64, Mul(x, x).Node)
	})
}

// nanMark stands for a NaN among those squares. It is far above any sum of true ones, yet
// any sum of marks is finite. So an infinity wins over it, as it would not over a NaN.
const nanMark = 0x1p600

// MarkedSquare is WideSquare with the mark in place of a NaN.
func (Catalog) MarkedSquare() *Function {
	return internal("MarkedSquare", Float32, func(c *Call) {
		x := c.Float("x").To(W64)
		c.Output("dst", Float64, Select(IsNaN(x), nanMark, Mul(x, x)).Node)
	})
}

// WideRoot takes a sum of squares to the length and its reciprocal.
func (Catalog) WideRoot() *Function {
	return internal("WideRoot", Float32, func(c *Call) {
		root := Sqrt(Float{Node: c.Input("sum", Float64)})
		c.SetFloat("norm", Canonical(root.To(W32)))
		c.SetFloat("reciprocal", Canonical(Div(1, root).To(W32)))
	})
}

// Unmark turns a sum that holds a mark, and no infinity, back into a NaN.
func (Catalog) Unmark() *Function {
	return internal("Unmark", Float64, unary(func(sum Float) Float {
		return Select(GreaterEq(sum, nanMark).And(Less(sum, Inf)), NaN, sum)
	}))
}

// SplitSquare scales an element by the power of two that takes the peak, the largest magnitude, into
// [1, 2). It cuts the square into three parts, at the places 2**-17 and 2**-37. For 2**34 elements the sums of the
// first two parts are still exact, and that of the third is under 1/16 of all, so its errors hardly count.
func (Catalog) SplitSquare() *Function {
	return define(Function{
		Name: "SplitSquare", Family: InternalFamily, T: &Types{Elems: []Elem{Float64}},
		Body:       func(c *Call) { splitSquare(c, c.Float("x"), c.Float("peak")) },
		ScalarForm: internal("SplitSquareScalar", Float64, func(c *Call) { splitSquare(c, c.Float("x"), c.Scalar("peak")) }),
	})
}

func splitSquare(c *Call, x, peak Float) {
	x = scaleOf(peak).divide(x)
	square := Mul(x, x)
	coarse := Nearest(square, 1, 17).Value
	fine := Nearest(Sub(square, coarse), 1, 37).Value
	c.SetFloat("coarse", coarse)
	c.SetFloat("fine", fine)
	c.SetFloat("rest", Sub(Sub(square, coarse), fine))
}

// SplitRoot takes the sums of those parts, and the peak, to the length and its reciprocal.
func (Catalog) SplitRoot() *Function {
	return internal("SplitRoot", Float64, func(c *Call) {
		root := Sqrt(Add(c.Float("coarse"), Add(c.Float("fine"), c.Float("rest"))))
		peak := c.Float("peak")
		scale := scaleOf(peak)
		infinite := Equal(peak, Inf) // which wins over a NaN
		c.SetFloat("norm", Select(infinite, Inf, Canonical(scale.multiply(root))))
		c.SetFloat("reciprocal", Select(infinite, 0, Canonical(scale.divide(Div(1, root)))))
	})
}

// A peakScale is the power of two at or below the peak. Neither that nor its reciprocal need be a normal
// number, so it is kept as power/boost, where the boost is 2**64 for a peak below 1, and otherwise 2**-64.
type peakScale struct {
	power Int // the bits of a power of two
	small Mask
}

// scaleOf returns a finite scale, even for a peak that is zero, infinite or NaN.
func scaleOf(peak Float) peakScale {
	finite := IMin(Bits(peak), W64.Bits(W64.MaxFinite()))
	small := ILess(finite, W64.Bits(1))
	boosted := Mul(FromBits(finite), Select(small, 0x1p64, 0x1p-64))
	return peakScale{IMax(And(Bits(boosted), W64.Bits(Inf)), W64.Bits(W64.MinNormal())), small}
}

// multiply and divide round once, as their first product is exact. The one
// exception is an element so far below the peak that its square is zero either way.

func (s peakScale) multiply(x Float) Float {
	return Mul(Mul(x, Select(s.small, 0x1p-64, 0x1p64)), FromBits(s.power))
}

func (s peakScale) divide(x Float) Float {
	reciprocal := FromBits(ISub(2*W64.Bits(1), s.power)) // this negates the exponent
	return Mul(Mul(x, Select(s.small, 0x1p64, 0x1p-64)), reciprocal)
}
