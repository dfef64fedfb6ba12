package gofunc

import (
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

// An element has, for one type, the functions of package expr that expr.Apply cannot call.
type element struct {
	input, parameter func(f *expr.Formula, name string) expr.Value
	entry            func(entries []uint64, i expr.Value) expr.Value
}

var elements = map[ir.Elem]element{
	ir.Bool: elementOf[bool](), ir.Float32: elementOf[float32](), ir.Float64: elementOf[float64](),
	ir.Float16: elementOf[num.Float16](), ir.BFloat16: elementOf[num.BFloat16](),
	ir.Float8E4M3: elementOf[num.Float8E4M3](), ir.Float8E5M2: elementOf[num.Float8E5M2](),
	ir.Int8: elementOf[int8](), ir.Int16: elementOf[int16](), ir.Int32: elementOf[int32](), ir.Int64: elementOf[int64](),
	ir.Uint8: elementOf[uint8](), ir.Uint16: elementOf[uint16](), ir.Uint32: elementOf[uint32](), ir.Uint64: elementOf[uint64](),
}

func elementOf[T num.Number | bool]() element {
	return element{expr.Input[T], expr.Parameter[T], func(bits []uint64, i expr.Value) expr.Value {
		entries := make([]T, len(bits))
		for j := range entries {
			entries[j] = operand.Cast[T](formula.CellOfBits(formula.ElemOf[T](), bits[j]))
		}
		return expr.Entry(entries, i)
	}}
}
