package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// A Reduction combines all the elements of a slice. It is a fold, which has a way to Combine them,
// or else a composite of folds and other functions, whose steps package formula writes.
type Reduction struct {
	// Combine folds a number of neighbours that is a power of two. The bits of a NaN that it gives are open.
	Combine  func(...Float) Float
	Identity float64 // changes no value that it is combined with, and so pads a short row
	Empty    float64 // the result for no elements
	// Operation is the fold's number, which is its reduce.Operation.
	Operation uint8

	Inputs []string // of a composite
}

// The numbers of the folds.
const (
	sumOperation = iota
	maxOperation
	minOperation
)

// Composite reports whether the function is a reduction with no kernel of its own.
func (f *Function) Composite() bool { return f.Reduction != nil && f.Reduction.Combine == nil }

// kernel returns the kernel of a fold. That of a composite serves only as its signature.
func (r *Reduction) kernel(name string, v Variant) *Kernel {
	if r.Combine != nil {
		return Fold(name+"Rows", v.T, FoldRows, FoldColumns, r.Combine)
	}
	k := Trace(name, v, func(c *Call) {
		var last Float
		for _, input := range r.Inputs {
			last = c.Float(input)
		}
		c.SetFloat("dst", last)
	})
	k.Rows = 1
	return k
}

// SumFunction is Sum.
var SumFunction = define(Function{
	Name: "Sum", Family: ReduceFamily, Doc: "the sum of the elements of x, which is 0 if there are none",
	Note: "It lays x out in rows of 16 and adds neighbouring rows in pairs, then those sums in pairs, " +
		"and so on; a value with no partner moves up unchanged. The 16 columns of the last row are " +
		"added in the same way. So the error grows with the logarithm of the length.",
	T: floatTypes, Reduction: &Reduction{Operation: sumOperation, Combine: sumOf, Identity: NegZero},
})

// DotFunction is Dot.
var DotFunction = define(Function{
	Name: "Dot", Family: ReduceFamily, Doc: "the sum of the products of the elements of x and y",
	Note: "It has the bits of [Mul] followed by [Sum].",
	T:    floatTypes, Reduction: &Reduction{Inputs: []string{"x", "y"}},
})

// MaxOfFunction is MaxOf.
var MaxOfFunction = define(Function{
	Name: "MaxOf", Family: ReduceFamily, Doc: "the largest element of x, which is NaN if there are none",
	Note: "Like [Fmax], it ignores NaNs unless all are, and takes -0 for less than +0.",
	T:    floatTypes, Reduction: &Reduction{Operation: maxOperation, Combine: greatestOf, Identity: NaN, Empty: NaN},
})

var _ = define(Function{
	Name: "MinOf", Family: ReduceFamily, Doc: "the smallest element of x, which is NaN if there are none",
	Note: "Like [Fmin], it ignores NaNs unless all are, and takes -0 for less than +0.",
	T:    floatTypes, Reduction: &Reduction{Operation: minOperation, Combine: leastOf, Identity: NaN, Empty: NaN},
})

func sumOf(v ...Float) Float { return inPairs(Add[Float, Float], v) }

// greatestOf compares encodings as signed integers, which puts -0 below +0 and the positive numbers in order.
// So with -Inf in place of each NaN, the greatest encoding is the answer, unless it is negative. Then all the
// numbers are, and their order is reversed: the least encoding is the answer, which is a NaN only if all are.
func greatestOf(v ...Float) Float {
	greatest := inPairs(IMax[Int, Int], mapped(func(x Float) Int { return Bits(Max(x, -Inf)) }, v))
	return FromBits(ISelect(ILess(greatest, 0), inPairs(IMin[Int, Int], mapped(Bits, v)), greatest))
}

func leastOf(v ...Float) Float { return Neg(greatestOf(mapped(Neg, v)...)) }

// inPairs combines neighbours in pairs, then those results in pairs, and so on.
func inPairs[V any](combine func(a, b V) V, v []V) V {
	if len(v) == 1 {
		return v[0]
	}
	return combine(inPairs(combine, v[:len(v)/2]), inPairs(combine, v[len(v)/2:]))
}

func mapped[V any](f func(Float) V, v []Float) []V {
	results := make([]V, len(v))
	for i, x := range v {
		results[i] = f(x)
	}
	return results
}
