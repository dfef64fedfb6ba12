package expr

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

// Bits returns the encoding of a float, as the unsigned integer of its size.
// A NaN that a step has computed has the bits that it would have in an output.
func Bits(x Value) Value { return apply(defs.Catalog{}.Bits(), kernel.Bits, 0, x)[0] }

// FromBits returns the T with the given encoding, which is the unsigned integer of T's size. A NaN keeps its sign and payload.
func FromBits[T num.Real | num.Float8](bits Value) Value {
	f := formulaOf("FromBits", []Value{bits})
	return f.call(defs.Catalog{}.FromBits(), kernel.FromBits, ir.Variant{T: formula.ElemOf[T]()}, []Value{bits})[0]
}
