package expr

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

// Convert returns x as a T, rounded once in the given mode. At least one of the types must be floating-point.
// A complex number is converted part by part, and a real one gets the imaginary part +0.
func Convert[T num.Number | num.Complex](x Value, mode num.Rounding) Value {
	formulaOf("Convert", []Value{x})
	if to := formula.ElemOf[T](); to.Parts() == 2 {
		return convertComplex(x, to, mode)
	}
	return convertReal(x, formula.ElemOf[T](), mode)
}

func convertReal(x Value, to ir.Elem, mode num.Rounding) Value {
	if x.node.Elem.Parts() == 2 {
		refuse("a %s cannot be converted to %s: take Real, Imag or CAbs of it", x.node.Elem, to)
	}
	return x.formula.call(defs.Catalog{}.Convert(), kernel.Convert, ir.Variant{T: to, I: x.node.Elem, Mode: mode}, []Value{x})[0]
}

// To returns x as a T. If either type is floating-point or complex, that is the nearest T. Between integers it converts as Go does,
// by extending the sign of a signed one and keeping the low bits. A condition gives 1 or 0, and a number is true unless it is zero.
func To[T Element](x Value) Value {
	f := formulaOf("To", []Value{x})
	switch from, to := x.node.Elem, formula.ElemOf[T](); {
	case from == to:
		return x
	case from == ir.Bool:
		return Select(x, Constant[T](f, 1), 0)
	case to == ir.Bool && from.Size() < 4: // which may have no comparisons
		return NotEqual(convertReal(x, ir.Float32, num.ToNearestEven), 0)
	case to == ir.Bool:
		return NotEqual(x, 0)
	case from.Integer() && to.Integer():
		return convertInteger(x, to)
	case to.Parts() == 2:
		return convertComplex(x, to, num.ToNearestEven)
	default:
		return convertReal(x, to, num.ToNearestEven)
	}
}

// NaN returns the positive quiet NaN with as many low bits of a uint64 payload as fit.
func NaN[T num.Real](payload Value) Value {
	f := formulaOf("NaN", []Value{payload})
	return f.call(defs.Catalog{}.NaN(), kernel.NaN, ir.Variant{T: formula.ElemOf[T]()}, []Value{payload})[0]
}
