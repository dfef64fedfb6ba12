package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// Formulas have Sum, MaxOf and MinOf of integers too. No order of combining integers changes
// the result, and the result for no elements is the identity: 0, or an end of the type's range.

func (Catalog) IntSum() *Function {
	return defineIntegerFold("IntSum", "Their sum wraps, as in Go.", intSumOperation, IAdd[Int, Int], func(Elem) uint64 { return 0 })
}

func (Catalog) IntMaxOf() *Function {
	return defineIntegerFold("IntMaxOf", "For those, no elements give the least value of the type.", intMaxOperation, IMax[Int, Int], leastInteger)
}

func (Catalog) IntMinOf() *Function {
	return defineIntegerFold("IntMinOf", "For those, no elements give the greatest value of the type.", intMinOperation, IMin[Int, Int], greatestInteger)
}

// defineIntegerFold defines the fold of an operation on signed integers, whose identity has the given bits.
func defineIntegerFold(name, note string, operation uint8, signed func(a, b Int) Int, identity func(Elem) uint64) *Function {
	fold := func(t Elem) Reducer {
		asSigned := func(i Int) Int { return flipIfUnsigned(t, i) }
		if operation == intSumOperation { // which is the same for unsigned integers
			asSigned = func(i Int) Int { return i }
		}
		return Reducer{Identity: identity(t), Combine: func(v ...*Node) *Node {
			operands := mapped(func(n *Node) Int { return asSigned(Int{Node: n}) }, v)
			return asSigned(inPairs(signed, operands)).Node
		}}
	}
	return define(Function{Name: name, Family: InternalFamily, T: integerTypes, Note: note, Reduction: &Reduction{Operation: operation, fold: fold}})
}

// leastInteger and greatestInteger return the bits of the ends of a type's range.

func leastInteger(t Elem) uint64 {
	if t.Unsigned() {
		return 0
	}
	return t.Width().SignBit()
}

func greatestInteger(t Elem) uint64 {
	allBits := 2*t.Width().SignBit() - 1
	return leastInteger(t) ^ allBits
}
