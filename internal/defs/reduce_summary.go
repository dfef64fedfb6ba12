package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

// Mean, LogSumExp, ArgMax and ArgMin are composites. Package formula
// joins the steps below with folds and with functions of the catalog.

func (Catalog) Mean() *Function {
	return define(Function{
		Name: "Mean", Family: ReduceFamily, Doc: "the arithmetic mean of the elements of x, which is NaN if there are none",
		Note: "It divides [Sum] by the length. Where that sum overflows, it first scales the elements " +
			"by a power of two, so finite elements always have a finite mean. " + halvesNote,
		Reduction: &Reduction{Inputs: []string{"x"}},
	})
}

// MeanScale gives, for a length n, a power of two between 1/(4n) and 1/(2n). No sum of n numbers that
// have been multiplied by that can overflow. A much smaller one would make ordinary numbers subnormal, and so slow.
func (Catalog) MeanScale() *Function {
	return define(Function{
		Name: "MeanScale", Family: InternalFamily, T: floatTypes,
		Body: unary(func(n Float) Float {
			w := n.Width
			binade := And(Bits(Clamp(n, 1, 0x1p64)), w.Bits(Inf))
			return FromBits(ISub(w.Bits(1)+w.Bits(0.25), binade)) // a quarter of the reciprocal, by negating the exponent
		}),
	})
}

// MeanOfSums takes the plain sum and the scaled one to the mean. The scaled sum
// may have lost tiny elements to underflow, so it serves only where the plain one is not finite.
func (Catalog) MeanOfSums() *Function {
	return define(Function{
		Name: "MeanOfSums", Family: InternalFamily, T: floatTypes,
		Body: func(c *Call) {
			plain, scaled, n, scale := c.Float("plain"), c.Float("scaled"), c.Float("n"), c.Float("scale")
			fits := IsFinite(plain)
			sum := Select(fits, plain, scaled)
			mean := Div(sum, Select(fits, n, Mul(n, scale)))
			// A long row's length may have been rounded down, which could take the mean just past the largest float.
			limit := Max(Abs(sum), n.Width.MaxFinite()) // infinite only if an element is
			c.SetFloat("dst", Canonical(Min(limit, Max(Neg(limit), mean))))
		},
	})
}

func (Catalog) LogSumExp() *Function {
	return define(Function{
		Name: "LogSumExp", Family: ReduceFamily, Doc: "the logarithm of the sum of the exponentials of the elements of x",
		Note: "It is m + Log(Sum(Exp(x - m))) for m = MaxOf(x), so nothing overflows. " +
			"The error is that of the sum, which is at least 1, so it is small beside 1 but not beside a tiny result. " + halvesNote,
		Special: []string{
			"LogSumExp(x) = -Inf if there are no elements, or only -Inf",
			"LogSumExp(x) = NaN if any element is NaN",
			"LogSumExp(x) = +Inf if any element is +Inf, and none is NaN",
		},
		Reduction: &Reduction{Inputs: []string{"x"}},
	})
}

// Excess gives x - shift, the exponent of a term of LogSumExp, but no less than a floor. The floor keeps -Inf
// and other masked elements on the ordinary path of Exp. Terms so small cannot be seen in a sum that is at least 1.
func (Catalog) Excess() *Function {
	return define(Function{
		Name: "Excess", Family: InternalFamily, T: floatTypes,
		Body: func(c *Call) { c.SetFloat("dst", excess(c.Float("x"), c.Float("shift"))) },
		ScalarForm: define(Function{
			Name: "ExcessScalar", Family: InternalFamily, T: floatTypes,
			Body: func(c *Call) { c.SetFloat("dst", excess(c.Float("x"), c.Scalar("shift"))) },
		}),
	})
}

func excess(x, shift Float) Float {
	return Canonical(Max(ByWidth(x.Width, -80, -700), Sub(x, shift))) // in this order, Max keeps a NaN
}

func (Catalog) ArgMax() *Function {
	return define(Function{
		Name: "ArgMax", Family: ReduceFamily, Doc: "the first index that holds the largest element of x, or -1 if there is none",
		Note:      "That element is [MaxOf], so NaNs are ignored, and -0 is less than +0.",
		Reduction: &Reduction{Inputs: []string{"x"}, IndexOf: Catalog{}.MaxOf()},
	})
}

func (Catalog) ArgMin() *Function {
	return define(Function{
		Name: "ArgMin", Family: ReduceFamily, Doc: "the first index that holds the smallest element of x, or -1 if there is none",
		Note:      "That element is [MinOf], so NaNs are ignored, and -0 is less than +0.",
		Reduction: &Reduction{Inputs: []string{"x"}, IndexOf: Catalog{}.MinOf()},
	})
}

// Candidate gives an element's index if it holds the extreme, and otherwise a number above every index.
func (Catalog) Candidate() *Function {
	return define(Function{
		Name: "Candidate", Family: InternalFamily, T: floatTypes,
		Body: func(c *Call) {
			index, holds := Int{Node: c.Input("index", Int64)}, IEqual(c.Encoding("x"), c.Encoding("extreme"))
			c.SetInt("dst", Int64, ISelect(holds, index, uint64(math.MaxInt64)))
		},
	})
}

// Found gives the least of those candidates, or -1 if the extreme is NaN.
func (Catalog) Found() *Function {
	return define(Function{
		Name: "Found", Family: InternalFamily, T: floatTypes,
		Body: func(c *Call) {
			index := Int{Node: c.Input("index", Int64)}
			c.SetInt("dst", Int64, ISelect(IsNaN(c.Float("extreme")), -1, index))
		},
	})
}
