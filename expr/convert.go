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

// To returns x as a T. If either type is floating-point, that is the nearest T. Between integers it converts
// as Go does, by extending the sign of a signed one and keeping the low bits. A condition gives 1 or 0.
func To[T num.Number](x Value) Value {
	f := formulaOf("To", []Value{x})
	switch from, to := x.node.Elem, formula.ElemOf[T](); {
	case from == to:
		return x
	case from == ir.Bool:
		return Select(x, Constant[T](f, 1), 0)
	case from.Integer() && to.Integer():
		return convertInteger(x, to)
	}
	return Convert[T](x, num.ToNearestEven)
}

// NaN returns the positive quiet NaN with as many low bits of a uint64 payload as fit.
func NaN[T num.Real](payload Value) Value {
	f := formulaOf("NaN", []Value{payload})
	return f.call(defs.Named("NaN"), kernel.NaN, ir.Variant{T: formula.ElemOf[T]()}, []Value{payload})[0]
}
