package expr_test

import (
	"errors"
	"slices"
	"testing"

	. "github.com/devmath-go/devmath/expr"
)

// Kernels that differ only in their stride must not be taken for each other.
func TestKernelsKeepToTheirStride(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[float32](f, "x")
		f.Output("y", Sub(x, MinOf(x)))
	})
	for _, size := range []struct{ rows, columns, gap int }{
		{37, 17, 0}, {37, 17, 1}, {37, 17, 2}, {37, 255, 3}, {9, 16, 16000}, {9, 16, 17000}, {4000, 40, 24},
	} {
		stride := size.columns + size.gap
		x := ascending((size.rows-1)*stride + size.columns)
		want := slices.Clone(x)
		for i := range want {
			if i%stride < size.columns {
				want[i] = float32(i % stride)
			}
		}
		call, err := p.Bind(Matrix("x", x, stride), Matrix("y", x, stride), RowLength(size.columns))
		check(t, err)
		if check(t, call.Run(t.Context())); !slices.Equal(x, want) {
			t.Error(size)
		}
	}
}

func TestStrideChangesInABoundCall(t *testing.T) {
	const rows, columns = 5, 200
	x, y := ascending(rows*(columns+9)), make([]float32, rows*columns)
	call, err := double.Bind(Matrix("x", x, columns+1), Slice("y", y), Rows(rows), RowLength(columns))
	check(t, err)
	for _, stride := range []int{columns + 1, columns + 9, columns, columns + 1} {
		check(t, errors.Join(call.Set(Matrix("x", x, stride)), call.Run(t.Context())))
		for i, v := range y {
			if v != 2*x[i/columns*stride+i%columns] {
				t.Fatal(stride, i, v)
			}
		}
	}
}

// Tiles of an input are added where they lie, but for a last one that is not full.
func TestColumnSumOfInputs(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		f.Output("a sum", ColumnSum(Input[int32](f, "a")))
		f.Output("b sum", ColumnSum(Input[int64](f, "b")))
	})
	const columns = 1000
	for _, rows := range []int{31, 32, 33, 64, 100} {
		a, b, aSum, bSum := make([]int32, rows*columns), make([]int64, rows*columns), make([]int32, columns), make([]int64, columns)
		for i := range a {
			a[i], b[i] = int32(i), int64(-i)
		}
		check(t, p.Run(t.Context(), Slice("a", a), Slice("b", b), Slice("a sum", aSum), Slice("b sum", bSum)))
		for j := range columns {
			if want := rows*j + columns*rows*(rows-1)/2; int(aSum[j]) != want || int(bSum[j]) != -want {
				t.Fatal(rows, j, aSum[j], bSum[j])
			}
		}
	}
}

// Native code counts the columns for ArgMax in 32 bits, which their other users must not notice.
func TestArgMaxBesideItsColumns(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[float32](f, "x")
		f.Output("y", Add(Shl(Column[int64](f), 40), Add(ArgMax(x), Mul(ArgMin(To[float64](x)), 10))))
	})
	y := make([]int64, 6)
	call, err := p.Bind(Slice("x", []float32{1, 5, 5, 2, 0, 3}), Slice("y", y), RowLength(3))
	check(t, err)
	if check(t, call.Run(t.Context())); !slices.Equal(y, []int64{1, 1<<40 + 1, 2<<40 + 1, 12, 1<<40 + 12, 2<<40 + 12}) {
		t.Error(y)
	}
}
