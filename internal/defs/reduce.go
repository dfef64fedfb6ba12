package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// A Reduction combines all the elements of a slice. It is a fold, or else a composite of folds and other functions.
type Reduction struct {
	// Combine folds a number of neighbours that is a power of two. The bits of a NaN that it gives are open.
	Combine  func(...Float) Float
	Identity float64
	Empty    float64 // the result for no elements

	// Steps writes a composite. Package reduce takes the same steps, without a graph.
	Steps  func(c Composer, t Elem, inputs []Term) Term
	Inputs []string
}

// A Term is a value in the formula of a Composer.
type Term int

// A Composer applies functions, folds among them, to values.
type Composer interface {
	Apply(f *Function, t Elem, args ...Term) []Term
}

// Composite reports whether the function is a reduction with no kernel of its own.
func (f *Function) Composite() bool { return f.Reduction != nil && f.Reduction.Steps != nil }

// kernel returns a fold. Of a composite, it gives the signature only.
func (r *Reduction) kernel(name string, v Variant) *Kernel {
	if r.Steps == nil {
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

var sumFunction = define(Function{
	Name: "Sum", Family: ReduceFamily, Doc: "the sum of the elements of x, which is 0 if there are none",
	Note: "It lays x out in rows of 16 and adds neighbouring rows in pairs, then those sums in pairs, " +
		"and so on; a value with no partner moves up unchanged. The 16 columns of the last row are " +
		"added in the same way. So the error grows with the logarithm of the length.",
	T: floatTypes, Reduction: &Reduction{Identity: NegZero, Combine: func(v ...Float) Float { return inPairs(Add[Float, Float], v) }},
})

var _ = define(Function{
	Name: "Dot", Family: ReduceFamily, Doc: "the sum of the products of the elements of x and y",
	Note: "It has the bits of [Mul] followed by [Sum].",
	T:    floatTypes, Reduction: &Reduction{Inputs: []string{"x", "y"}, Steps: func(c Composer, t Elem, inputs []Term) Term {
		return c.Apply(sumFunction, t, c.Apply(Named("Mul"), t, inputs...)...)[0]
	}},
})

var maxOfFunction = define(Function{
	Name: "MaxOf", Family: ReduceFamily, Doc: "the largest element of x, which is NaN if there are none",
	Note: "Like [Fmax], it ignores NaNs unless all are, and takes -0 for less than +0.",
	T:    floatTypes, Reduction: &Reduction{Combine: greatestOf, Identity: NaN, Empty: NaN},
})

var _ = define(Function{
	Name: "MinOf", Family: ReduceFamily, Doc: "the smallest element of x, which is NaN if there are none",
	Note: "Like [Fmin], it ignores NaNs unless all are, and takes -0 for less than +0.",
	T:    floatTypes, Reduction: &Reduction{Identity: NaN, Empty: NaN, Combine: func(v ...Float) Float { return Neg(greatestOf(mapped(Neg, v)...)) }},
})

// greatestOf compares encodings as signed integers. The greatest of those that are numbers is the answer.
// If that is negative, the least is, which is a NaN only if all are.
func greatestOf(v ...Float) Float {
	greatest := inPairs(IMax[Int, Int], mapped(func(x Float) Int { return Bits(Max(x, -Inf)) }, v))
	return FromBits(ISelect(ILess(greatest, 0), inPairs(IMin[Int, Int], mapped(Bits, v)), greatest))
}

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
