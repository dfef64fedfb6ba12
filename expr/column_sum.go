package expr

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// ColumnSum returns the sum of each column of x, which is 0 if there are no rows. It can only be an output.
//
// It adds the sum of the even rows to the sum of the odd rows, and finds each of those in the same way. So the error
// grows with the logarithm of the number of rows. Integers wrap, and 16-bit floats are added in float32 and rounded once.
func ColumnSum(x Value) Value {
	f := formulaOf("ColumnSum", []Value{x})
	f.checkOutsideLoops("ColumnSum")
	if x.node.Shape != formula.PerElement {
		refuse("ColumnSum: its operand does not vary along a row")
	}
	sumOf := func(terms Value) Value {
		addition := Add(terms, terms).node.Instance
		return Value{formula: f, node: f.graph.ColumnSum(addition, terms.node)}
	}
	var sum Value
	switch x.node.Elem {
	case ir.Float16:
		sum = To[num.Float16](sumOf(To[float32](x)))
	case ir.BFloat16:
		sum = To[num.BFloat16](sumOf(To[float32](x)))
	case ir.Float32, ir.Float64:
		sum = Mul(sumOf(x), 1) // for the usual NaN, though a lone row is added to nothing
	case ir.Int32, ir.Int64, ir.Uint32, ir.Uint64:
		sum = sumOf(x)
	default:
		refuse("ColumnSum is not defined for %s", x.node.Elem)
	}
	sum.onlyOutput = true
	return sum
}
