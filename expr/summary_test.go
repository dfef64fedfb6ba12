package expr_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/vecmath"
)

var summaries = expr.MustCompile(func(f *expr.Formula) {
	x := expr.Input[float32](f, "x")
	f.Output("mean", expr.Mean(x))
	f.Output("logSumExp", expr.LogSumExp(x))
	f.Output("argMax", expr.ArgMax(x))
	f.Output("argMin", expr.ArgMin(x))
})

// inBothPlans runs a program as it is, and then bound, which compiles it. It calls check after each.
func inBothPlans(t *testing.T, p *expr.Program, args []expr.Arg, check func()) {
	t.Helper()
	if err := p.Run(t.Context(), args...); err != nil {
		t.Fatal(err)
	}
	check()
	call, err := p.Bind(args...)
	if err == nil {
		err = call.Run(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	check()
}

// The random formulas seldom have rows like these, and none that is empty.
func TestSummariesOfHardRows(t *testing.T) {
	inf, nan, negativeZero := float32(math.Inf(1)), float32(math.NaN()), float32(math.Copysign(0, -1))
	patterns := [][]float32{
		{1, 2, 3}, {math.MaxFloat32}, {0x1p-149}, {math.MaxFloat32, math.MaxFloat32, -math.MaxFloat32, 5}, {math.MaxFloat32, math.MaxFloat32, -inf},
		{-inf}, {-inf, nan}, {1, inf}, {inf, nan}, {nan}, {nan, 2, 2}, {negativeZero, 0}, {-inf, 4, -200}, {7},
	}
	for _, columns := range []int{0, 1, 3, 20, 700, 140_001} {
		t.Run(fmt.Sprint(columns), func(t *testing.T) {
			var x []float32
			for _, pattern := range patterns {
				x = append(x, slices.Repeat(pattern, columns)[:columns]...)
			}
			rows := len(patterns)
			mean, logSumExp, argMax, argMin := make([]float32, rows), make([]float32, rows), make([]int64, rows), make([]int64, rows)
			args := []expr.Arg{
				expr.Slice("x", x), expr.Rows(rows),
				expr.Slice("mean", mean), expr.Slice("logSumExp", logSumExp), expr.Slice("argMax", argMax), expr.Slice("argMin", argMin),
			}
			inBothPlans(t, summaries, args, func() {
				for r, pattern := range patterns {
					row := x[r*columns:][:columns]
					got := fmt.Sprint(mean[r], logSumExp[r], argMax[r], argMin[r])
					if want := fmt.Sprint(vecmath.Mean(row), vecmath.LogSumExp(row), vecmath.ArgMax(row), vecmath.ArgMin(row)); got != want {
						t.Errorf("a row of %v gives %s, want %s", pattern, got, want)
					}
				}
				clear(mean)
			})
		})
	}
}

// The scaled sum is skipped tile by tile, so one row that needs it must get it among many that do not.
func TestMeanOfOneHugeRowAmongMany(t *testing.T) {
	p := expr.MustCompile(func(f *expr.Formula) {
		x := expr.Sqrt(expr.Input[float64](f, "x"))
		square := expr.Mul(x, x)
		f.Output("y", expr.Sub(square, expr.Mean(square)))
	})
	for _, columns := range []int{2, 16, 1024, 1 << 17} {
		rows := 1<<18/columns + 1
		x, y := slices.Repeat([]float64{4}, rows*columns), make([]float64, rows*columns)
		copy(x[rows/2*columns:], slices.Repeat([]float64{0x1p1022}, columns))
		inBothPlans(t, p, []expr.Arg{expr.Slice("x", x), expr.Slice("y", y), expr.RowLength(columns)}, func() {
			if i := slices.IndexFunc(y, func(v float64) bool { return v != 0 }); i >= 0 {
				t.Errorf("rows of %d: element %d is %v from its mean", columns, i, y[i])
			}
		})
	}
}

func TestArgMaxBeyondWhatAFloatCounts(t *testing.T) {
	x, index := make([]float32, 1<<24+4), make([]int64, 1)
	x[1<<24+1], x[1<<24+3] = 1, 1
	p := expr.MustCompile(func(f *expr.Formula) { f.Output("index", expr.ArgMax(expr.Input[float32](f, "x"))) })
	if err := p.Run(t.Context(), expr.Slice("x", x), expr.Slice("index", index)); err != nil || index[0] != 1<<24+1 {
		t.Errorf("index %d, error %v", index[0], err)
	}
}

func TestIntegerReductions(t *testing.T) {
	p := expr.MustCompile(func(f *expr.Formula) {
		x := expr.Input[int32](f, "x")
		f.Output("sum", expr.Sum(x))
		f.Output("max", expr.MaxOf(x))
		f.Output("min", expr.MinOf(x))
	})
	for _, c := range []struct{ x, want []int32 }{
		{nil, []int32{0, math.MinInt32, math.MaxInt32}},
		{[]int32{math.MaxInt32, 2, -1}, []int32{math.MinInt32, math.MaxInt32, -1}},
	} {
		got := make([]int32, 3)
		args := []expr.Arg{expr.Slice("x", c.x), expr.Slice("sum", got[:1]), expr.Slice("max", got[1:2]), expr.Slice("min", got[2:])}
		inBothPlans(t, p, args, func() {
			if !slices.Equal(got, c.want) {
				t.Errorf("%v gives %v, want %v", c.x, got, c.want)
			}
		})
	}
}
