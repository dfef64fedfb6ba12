package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// The extremes that keep a NaN, as Go's built-in max and min do. Those that ignore one are in extremes.go.

func (Catalog) Max() *Function {
	return define(Function{
		Name: "Max", Family: CompositeFamily, Doc: "the larger of x and y, or NaN if either is NaN", Commutes: true,
		Note: "It is Go's built-in max. [Fmax] ignores a NaN, and so would hide one in a ReLU.",
		Body: binary(keepingNaN(Greatest)), IntegerForm: Catalog{}.IntMax(), Exact: "when(x == x && y == y, max(x, y), nan)",
		Special: []string{"Max(x, y) = NaN if either is NaN", "Max(-0, +0) = +0", "Max(+0, -0) = +0"},
	})
}

func (Catalog) Min() *Function {
	return define(Function{
		Name: "Min", Family: CompositeFamily, Doc: "the smaller of x and y, or NaN if either is NaN", Commutes: true,
		Note: "It is Go's built-in min. [Fmin] ignores a NaN.",
		Body: binary(keepingNaN(Least)), IntegerForm: Catalog{}.IntMin(), Exact: "when(x == x && y == y, min(x, y), nan)",
		Special: []string{"Min(x, y) = NaN if either is NaN", "Min(-0, +0) = -0", "Min(+0, -0) = -0"},
	})
}

// Clamp takes one pair of bounds for all elements. A formula's may vary, so there it becomes its two steps.
func (Catalog) Clamp() *Function {
	return define(Function{
		Name: "Clamp", Family: ScalarFamily, Doc: "x limited to [lo, hi], which is Min(Max(x, lo), hi)",
		Note:    "So a NaN in any of the three gives NaN, and hi wins if it is below lo.",
		OwnHalf: true, IntegerForm: integerClamp(),
		Body: func(c *Call) {
			x, lo, hi := c.Float("x"), c.Scalar("lo"), c.Scalar("hi")
			y := Select(Unordered(x, lo).Or(IsNaN(hi)), NaN, Least.Of(Greatest.Of(x, lo), hi))
			c.SetEncoding("dst", Encode(y, c.T, num.ToZero)) // the cheapest mode, and y is exact in any
		},
		Exact: "when(x == x && lo == lo && hi == hi, min(max(x, lo), hi), nan)",
		Special: []string{
			"Clamp(NaN, x, y) = NaN", "Clamp(x, NaN, y) = NaN", "Clamp(x, y, NaN) = NaN",
			"Clamp(-0, +0, 1) = +0", "Clamp(+0, -1, -0) = -0",
		},
	})
}

// keepingNaN returns the extreme of x and y, or NaN if either is.
func keepingNaN(e Extreme) func(x, y Float) Float {
	return func(x, y Float) Float { return Select(Unordered(x, y), NaN, e.Of(x, y)) }
}
