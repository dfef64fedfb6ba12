// Package interop tests what docs/interop.md says about the arrays of other libraries.
package interop

import (
	"context"
	"fmt"
	"log"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"gonum.org/v1/gonum/mat"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

var ctx = context.Background()

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

var centre = expr.MustCompile(func(f *expr.Formula) {
	x := expr.Input[float64](f, "x")
	f.Output("y", expr.Sub(x, expr.Mean(x)))
})

func Example_gonumView() {
	m := mat.NewDense(3, 4, []float64{
		1, 2, 3, 4,
		5, 6, 8, 8,
		9, 10, 16, 12,
	})
	view := m.Slice(1, 3, 1, 3).(*mat.Dense)

	raw := view.RawMatrix()
	err := centre.Run(ctx, expr.Matrix("x", raw.Data, raw.Stride), expr.Matrix("y", raw.Data, raw.Stride),
		expr.Rows(raw.Rows), expr.RowLength(raw.Cols))

	check(err)
	fmt.Println(m.RawMatrix().Data)
	// Output: [1 2 3 4 5 -1 1 8 9 -3 3 12]
}

func Example_gonumRowAndColumn() {
	m := mat.NewDense(2, 2, []float64{1, 4, 9, 16})
	vecmath.Sqrt(m.RawRowView(0), m.RawRowView(0))

	largest := expr.MustCompile(func(f *expr.Formula) { f.Output("y", expr.MaxOf(expr.MaxOf(expr.Input[float64](f, "x")))) })
	column, y := m.ColView(0).(*mat.VecDense).RawVector(), make([]float64, 1)
	check(largest.Run(ctx, expr.Matrix("x", column.Data, column.Inc), expr.Rows(column.N), expr.RowLength(1), expr.Slice("y", y)))
	fmt.Println(m.RawMatrix().Data, y)
	// Output: [1 2 9 16] [9]
}

// sliced returns an array that starts inside its buffers: 4, null, 16, 25. The null hides 1e9.
func sliced() *array.Float64 {
	builder := array.NewFloat64Builder(memory.DefaultAllocator)
	defer builder.Release()
	builder.AppendValues([]float64{1, 4, 1e9, 16, 25}, []bool{true, true, false, true, true})
	whole := builder.NewArray()
	defer whole.Release()
	return array.NewSlice(whole, 1, 5).(*array.Float64)
}

func Example_arrowResult() {
	in := sliced()
	defer in.Release()

	// The result shares the input's bitmap of nulls, and so its offset.
	offset := in.Data().Offset()
	values := make([]float64, offset+in.Len())
	vecmath.Sqrt(values[offset:], in.Float64Values())
	buffers := []*memory.Buffer{in.Data().Buffers()[0], memory.NewBufferBytes(arrow.Float64Traits.CastToBytes(values))}
	data := array.NewData(in.DataType(), in.Len(), buffers, nil, in.NullN(), offset)
	defer data.Release()
	out := array.NewFloat64Data(data)

	defer out.Release()
	fmt.Println(out, &out.Float64Values()[0] == &values[offset])
	// Output: [2 (null) 4 5] true
}

var sumOfValid = expr.MustCompile(func(f *expr.Formula) {
	bit := expr.Add(expr.Index[int64](f), expr.Parameter[int64](f, "offset"))
	bits := expr.Gather(expr.Table[uint8](f, "valid"), expr.Shr(bit, 3), 0xFF) // an array with no bitmap has no nulls
	valid := expr.Equal(expr.And(expr.Shr(expr.To[int64](bits), expr.And(bit, 7)), 1), 1)
	f.Output("sum", expr.Sum(expr.Select(valid, expr.Input[float64](f, "x"), 0)))
})

func Example_arrowNulls() {
	withNulls := sliced()
	defer withNulls.Release()
	values := memory.NewBufferBytes(arrow.Float64Traits.CastToBytes([]float64{1, 2, 3}))
	noBitmap := array.NewFloat64Data(array.NewData(arrow.PrimitiveTypes.Float64, 3, []*memory.Buffer{nil, values}, nil, 0, 0))
	for _, in := range []*array.Float64{withNulls, noBitmap} {
		sum := make([]float64, 1)
		err := sumOfValid.Run(ctx, expr.Slice("x", in.Float64Values()), expr.Slice("sum", sum),
			expr.Slice("valid", in.NullBitmapBytes()), expr.Scalar("offset", in.Data().Offset()))
		check(err)
		fmt.Println(sum)
	}
	// Output:
	// [45]
	// [6]
}

func Example_arrowFloat16() {
	builder := array.NewFloat16Builder(memory.DefaultAllocator)
	defer builder.Release()
	builder.AppendValues([]float16.Num{float16.New(0.5), float16.New(3)}, nil)
	in := builder.NewFloat16Array()
	defer in.Release()

	halves, err := num.Float16FromBytes(arrow.Float16Traits.CastToBytes(in.Values()))

	check(err)
	vecmath.Neg(halves, halves)
	fmt.Println(in)
	// Output: [-0.5 -3]
}
