package random

import (
	"sync"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

type v = expr.Value

// A function calls one of package expr. Most have no use for the mode.
type function func(args []v, mode num.Rounding) []v

func results(values ...v) []v { return values }

// logical has the functions that vecmath lacks.
var logical = map[string]function{
	"Less": binary(expr.Less), "LessEq": binary(expr.LessEq), "Equal": binary(expr.Equal),
	"And": binary(expr.And), "Or": binary(expr.Or), "Xor": binary(expr.Xor), "Shl": binary(expr.Shl), "Shr": binary(expr.Shr),
	"IntAdd": binary(expr.Add), "IntSub": binary(expr.Sub), "IntMul": binary(expr.Mul), "IntDiv": binary(expr.Div), "IntMod": binary(expr.Mod),
	"IntClamp": func(a []v, _ num.Rounding) []v { return results(expr.Clamp(a[0], a[1], a[2])) },
	"IntNeg":   unary(expr.Neg),
	"Not":      unary(expr.Not),
	"Select":   choice, "CSelect": choice,
	"IntSum": unary(expr.Sum), "IntMaxOf": unary(expr.MaxOf), "IntMinOf": unary(expr.MinOf),
	"Complex": binary(expr.Complex), "Real": unary(expr.Real), "Imag": unary(expr.Imag), "Bits": unary(expr.Bits),
	"CAdd": binary(expr.Add), "CSub": binary(expr.Sub), "CNeg": unary(expr.Neg), "CEqual": binary(expr.Equal),
}

func choice(a []v, _ num.Rounding) []v { return results(expr.Select(a[0], a[1], a[2])) }

func unary(f func(x v) v) function {
	return func(a []v, _ num.Rounding) []v { return results(f(a[0])) }
}

func binary(f func(x, y v) v) function {
	return func(a []v, _ num.Rounding) []v { return results(f(a[0], a[1])) }
}

// functionOf returns nil for a kernel that a formula cannot name.
func functionOf(k suite.Kernel) function {
	switch name := k.Function.Name; {
	case name == "Convert":
		return types[k.T].convert
	case name == "IntConvert":
		return types[k.T].to
	case name == "FromBits":
		return types[k.T].fromBits
	case name == "NaN":
		return types[k.T].nan
	case k.Function.Family == defs.InternalFamily:
		return logical[name]
	default:
		return generated[name]
	}
}

// Kernels returns every function of package expr, at each of its types and rounding modes.
var Kernels = sync.OnceValue(func() (kernels []suite.Kernel) {
	for _, f := range defs.All() {
		for _, k := range suite.Of(f) {
			if functionOf(k) != nil {
				kernels = append(kernels, k)
			}
		}
	}
	return kernels
})

// operandsOf returns the types of a kernel's inputs in a formula.
func operandsOf(k suite.Kernel) (elems []ir.Elem) {
	for _, p := range k.Inputs() {
		if p.Elem == defs.Truth {
			p.Elem = ir.Bool
		}
		elems = append(elems, p.Elem)
	}
	return elems
}

// A generics is the functions of package expr that take a type, for one type. Those that refuse it are nil.
type generics struct {
	declare                    map[formula.Shape]func(f *expr.Formula, name string) v
	position                   map[formula.Shape]func(f *expr.Formula) v
	table                      func(f *expr.Formula, name string) expr.Lookup
	constant                   func(f *expr.Formula, parts []uint64) v
	convert, to, nan, fromBits function
}

var types = map[ir.Elem]generics{
	ir.Float32: ofReal[float32](), ir.Float64: ofReal[float64](), ir.Float16: ofReal[num.Float16](), ir.BFloat16: ofReal[num.BFloat16](),
	ir.Int16: ofNumber[int16](), ir.Int32: ofNumber[int32](), ir.Int64: ofNumber[int64](),
	ir.Uint16: ofNumber[uint16](), ir.Uint32: ofNumber[uint32](), ir.Uint64: ofNumber[uint64](),
	ir.Int8: ofNumber[int8](), ir.Uint8: ofNumber[uint8](), ir.Float8E4M3: ofFloat[num.Float8E4M3](), ir.Float8E5M2: ofFloat[num.Float8E5M2](),
	ir.Complex64: ofConvertible[complex64](), ir.Complex128: ofConvertible[complex128](),
	ir.Bool: ofElement[bool](),
}

func ofElement[T expr.Element]() generics {
	return generics{table: expr.Table[T], declare: map[formula.Shape]func(*expr.Formula, string) v{
		formula.Uniform: expr.Parameter[T], formula.PerRow: expr.RowInput[T], formula.PerColumn: expr.ColumnInput[T], formula.PerElement: expr.Input[T],
	}}
}

func ofConvertible[T num.Number | num.Complex]() generics {
	g := ofElement[T]()
	g.constant = func(f *expr.Formula, parts []uint64) v {
		one := suite.NewSlice(formula.ElemOf[T](), 1)
		fill(one, parts)
		return expr.Constant[T](f, suite.View[T](one)[0])
	}
	g.to = func(a []v, _ num.Rounding) []v { return results(expr.To[T](a[0])) }
	g.convert = func(a []v, mode num.Rounding) []v { return results(expr.Convert[T](a[0], mode)) }
	return g
}

func ofNumber[T num.Number]() generics {
	g := ofConvertible[T]()
	g.position = map[formula.Shape]func(*expr.Formula) v{
		formula.Uniform: expr.Columns[T], formula.PerRow: expr.Row[T], formula.PerColumn: expr.Column[T], formula.PerElement: expr.Index[T],
	}
	return g
}

func ofFloat[T num.Real | num.Float8]() generics {
	g := ofNumber[T]()
	g.fromBits = unary(expr.FromBits[T])
	return g
}

func ofReal[T num.Real]() generics {
	g := ofFloat[T]()
	g.nan = func(a []v, _ num.Rounding) []v { return results(expr.NaN[T](a[0])) }
	return g
}
