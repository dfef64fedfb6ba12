package defs

import (
	"math/bits"

	. "github.com/devmath-go/devmath/internal/ir"
)

// A Reduction combines all the elements of a slice. It is a fold, which has a way to combine them, or else a composite
// of folds and other functions, whose steps package formula writes. On a 16-bit type, every reduction is a composite.
type Reduction struct {
	// Of a fold:
	Operation uint8                // its number, which is its reduce.Operation
	fold      func(t Elem) Reducer // gives the Combine and the Identity for a type

	// Of a fold of floats:
	Empty float64 // the result for no elements
	// AnyOrder is set if the order makes no difference. It combines values, with the caller's choice of how they meet.
	AnyOrder func(Join, []Float) Float
	// Extreme is set if the fold is just that one of the elements that are not NaN, for which a machine may have an instruction.
	Extreme Extreme

	// Of a composite:
	Inputs  []string
	IndexOf *Function // if set, the result is the first index that holds the result of this fold
}

// A Join combines some integers into one, by an operation that is associative and commutative.
type Join func(operation func(a, b Int) Int, values []Int) Int

// The numbers of the folds.
const (
	sumOperation = iota
	maxOperation
	minOperation
	peakOperation
	intSumOperation
	intMaxOperation
	intMinOperation
)

// Composite reports whether the instance is a reduction with no kernel of its own.
func (in *Instance) Composite() bool { return in.Function.Reduction != nil && in.Reducer == nil }

// complete gives an instance its kernel, and its reducer if it is a fold.
func (r *Reduction) complete(in *Instance, name string) {
	if r.fold == nil || in.T.Half() {
		in.Kernel = r.signature(name, in.Variant)
		return
	}
	reducer := r.fold(in.T)
	reducer.Name, reducer.Elem = name, in.T
	in.Reducer, in.Kernel = &reducer, reducer.GroupKernel()
}

// signature returns a kernel that has the parameters of a composite, and is never run.
func (r *Reduction) signature(name string, v Variant) *Kernel {
	inputs := r.Inputs
	if r.fold != nil {
		inputs = []string{"x"}
	}
	k := Trace(name, v, func(c *Call) {
		for _, input := range inputs {
			c.Input(input, TypeT)
		}
		if r.IndexOf != nil {
			c.Output("dst", Int64, c.Const(Int64.Lane(), 0))
		} else {
			c.Output("dst", TypeT, c.Const(v.T.Lane(), 0))
		}
	})
	k.Lines = 1
	return k
}

// foldOfFloats returns the fold that combines floats in the given way.
func foldOfFloats(combine func([]Float) Float, identity float64) func(Elem) Reducer {
	return func(t Elem) Reducer {
		return Reducer{Identity: t.Width().Bits(identity), Combine: func(v ...*Node) *Node {
			return combine(mapped(func(n *Node) Float { return Float{Node: n} }, v)).Node
		}}
	}
}

const halvesNote = "A 16-bit type is computed in float32, and only the result is rounded."

func (Catalog) Sum() *Function {
	return define(Function{
		Name: "Sum", Family: ReduceFamily, Doc: "the sum of the elements of x, which is 0 if there are none",
		Note: "It lays x out in rows of 16 and adds neighbouring rows in pairs, then those sums in pairs, " +
			"and so on; a value with no partner moves up unchanged. The 16 columns of the last row are " +
			"added in the same way. So the error grows with the logarithm of the length. " + halvesNote,
		Reduction: &Reduction{Operation: sumOperation, fold: foldOfFloats(sumOf, NegZero)}, IntegerForm: Catalog{}.IntSum(),
	})
}

func (Catalog) Dot() *Function {
	return define(Function{
		Name: "Dot", Family: ReduceFamily, Doc: "the sum of the products of the elements of x and y",
		Note: "It has the bits of [Mul] followed by [Sum], except for a 16-bit type, " +
			"whose products and sums are float32: only the result is rounded.",
		Reduction: &Reduction{Inputs: []string{"x", "y"}},
	})
}

func (Catalog) MaxOf() *Function {
	return define(Function{
		Name: "MaxOf", Family: ReduceFamily, Doc: "the largest element of x, which is NaN if there are none",
		Note:      "Like [Fmax], it ignores NaNs unless all are, and takes -0 for less than +0.",
		Reduction: extremeOf(maxOperation, Greatest, greatestOf), IntegerForm: Catalog{}.IntMaxOf(),
	})
}

func (Catalog) MinOf() *Function {
	return define(Function{
		Name: "MinOf", Family: ReduceFamily, Doc: "the smallest element of x, which is NaN if there are none",
		Note:      "Like [Fmin], it ignores NaNs unless all are, and takes -0 for less than +0.",
		Reduction: extremeOf(minOperation, Least, leastOf), IntegerForm: Catalog{}.IntMinOf(),
	})
}

// Peak is MaxOf the absolute values, in fewer operations.
func (Catalog) Peak() *Function {
	return define(Function{
		Name: "Peak", Family: InternalFamily,
		T: floatTypes, Reduction: extremeOf(peakOperation, 0, peakOf),
	})
}

func sumOf(v []Float) Float { return inPairs(Add[Float, Float], v) }

// extremeOf returns a fold that picks one of its elements, and ignores NaNs.
func extremeOf(operation uint8, extreme Extreme, pick func(Join, []Float) Float) *Reduction {
	combine := func(v []Float) Float { return pick(inPairs[Int], v) }
	return &Reduction{Operation: operation, fold: foldOfFloats(combine, NaN), AnyOrder: pick, Extreme: extreme, Empty: NaN}
}

// The extremes compare encodings as signed integers, which every machine does quickly and alike.
// In increasing order those are: -0, down to -Inf, the negative NaNs, +0, up to +Inf, the positive NaNs.

// greatestUnsigned returns the greatest encoding of a number from +0 to +Inf. If there is none, it says so,
// and returns one of the others. It shifts +Inf to the greatest integer, so the positive NaNs wrap around to the bottom.
func greatestUnsigned(join Join, encodings []Int) (greatest Int, none Mask) {
	shift := encodings[0].Width.FractionMask()
	shifted := join(IMax[Int, Int], mapped(func(e Int) Int { return IAdd(e, shift) }, encodings))
	return ISub(shifted, shift), ILess(shifted, shift)
}

// greatestEncoding returns that of the greatest number. If all numbers have a sign,
// that is the least encoding, which is a NaN's only if there is nothing else.
func greatestEncoding(join Join, encodings []Int) Int {
	greatest, none := greatestUnsigned(join, encodings)
	return ISelect(none, join(IMin[Int, Int], encodings), greatest)
}

func greatestOf(join Join, v []Float) Float { return FromBits(greatestEncoding(join, mapped(Bits, v))) }

func leastOf(join Join, v []Float) Float {
	negated := func(e Int) Int { return Xor(e, e.Width.SignBit()) }
	return FromBits(negated(greatestEncoding(join, mapped(negated, mapped(Bits, v)))))
}

func peakOf(join Join, v []Float) Float {
	greatest, _ := greatestUnsigned(join, mapped(func(x Float) Int { return And(Bits(x), x.Width.SignBit()-1) }, v))
	return FromBits(greatest)
}

// inPairs combines neighbours in pairs, then those results in pairs, and so on. One with no partner moves up as it is.
func inPairs[V any](combine func(a, b V) V, v []V) V {
	if len(v) == 1 {
		return v[0]
	}
	left := 1 << (bits.Len(uint(len(v)-1)) - 1) // the greatest power of two below the length
	return combine(inPairs(combine, v[:left]), inPairs(combine, v[left:]))
}

func mapped[From, To any](f func(From) To, v []From) []To {
	results := make([]To, len(v))
	for i, x := range v {
		results[i] = f(x)
	}
	return results
}
