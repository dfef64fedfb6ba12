package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Sum", Family: ReduceFamily, Doc: "the sum of the elements of x, which is 0 if there are none",
	Note: "It lays x out in rows of 16 and adds neighbouring rows in pairs, then those sums in pairs, " +
		"and so on; a value with no partner moves up unchanged. The 16 columns of the last row are " +
		"added in the same way. So the error grows with the logarithm of the length.",
	T: floatTypes, Reduction: &Reduction{Combine: Add[Float, Float], Identity: NegZero},
	Typical: []Range{{Lo: -10, Hi: 10}},
})
