package expr

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

// Convert returns x as a T, rounded once in the given mode. At least one of the types must be floating-point.
func Convert[T num.Number](x Value, mode num.Rounding) Value {
	f := formulaOf("Convert", []Value{x})
	return f.call(defs.ConvertFunction, kernel.Convert, ir.Variant{T: formula.ElemOf[T](), I: x.node.Elem, Mode: mode}, []Value{x})[0]
}

// To returns x if it is a T, and otherwise converts it to the nearest T.
func To[T num.Number](x Value) Value {
	if formulaOf("To", []Value{x}); x.node.Elem == formula.ElemOf[T]() {
		return x
	}
	return Convert[T](x, num.ToNearestEven)
}

// NaN returns the positive quiet NaN with as many low bits of a uint64 payload as fit.
func NaN[T num.Real](payload Value) Value {
	f := formulaOf("NaN", []Value{payload})
	return f.call(defs.Named("NaN"), kernel.NaN, ir.Variant{T: formula.ElemOf[T]()}, []Value{payload})[0]
}
