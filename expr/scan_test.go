package expr_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/vecmath"
)

func TestCumSumOfEachRow(t *testing.T) {
	for _, columns := range []int{1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 31, 33, 64, 100, 191, 384, 385, 768, 769, 5000, 300_001} {
		rows := 2 + 2000/columns
		x := suite.Ramp(rows * columns)
		got, want := make([]float32, len(x)), make([]float32, len(x))
		for first := 0; first < len(x); first += columns {
			vecmath.CumSum(want[first:first+columns], x[first:first+columns])
		}
		write := func(f *expr.Formula) { f.Output("y", expr.CumSum(expr.Input[float32](f, "x"))) }
		inBothPlans(t, expr.MustCompile(write), []expr.Arg{expr.Slice("x", x), expr.Slice("y", got), expr.RowLength(columns)}, func() {
			if !slices.Equal(got, want) {
				t.Errorf("rows of %d differ from vecmath", columns)
			}
			clear(got)
		})
	}
}

func TestSamplingByCumSum(t *testing.T) {
	write := func(f *expr.Formula) {
		sums := expr.CumSum(expr.Exp(expr.Input[float32](f, "logits")))
		threshold := expr.Mul(expr.MaxOf(sums), expr.RowInput[float32](f, "uniform"))
		f.Output("token", expr.Sum(expr.To[float32](expr.LessEq(sums, threshold))))
	}
	uniform := []float32{0, 0.3, 0.9999}
	for _, columns := range []int{6, 1000, 200_000} {
		logits, tokens := suite.Ramp(len(uniform)*columns), make([]float32, len(uniform))
		args := []expr.Arg{expr.Slice("logits", logits), expr.Slice("uniform", uniform), expr.Slice("token", tokens), expr.RowLength(columns)}
		inBothPlans(t, expr.MustCompile(write), args, func() {
			for row, token := range tokens {
				sums := make([]float32, columns)
				vecmath.Exp(sums, logits[row*columns:][:columns])
				vecmath.CumSum(sums, sums)
				want := slices.IndexFunc(sums, func(sum float32) bool { return sum > sums[columns-1]*uniform[row] })
				if int(token) != want {
					t.Errorf("row %d of %d logits gives token %v, want %d", row, columns, token, want)
				}
			}
			clear(tokens)
		})
	}
}

// cancelledOnceWritten is a context that ends as soon as a run has written an element.
type cancelledOnceWritten struct {
	context.Context
	element *float32
}

func (c cancelledOnceWritten) Err() error {
	if *c.element != 0 {
		return context.Canceled
	}
	return nil
}

func TestLongCumSumIsCancelled(t *testing.T) {
	x, y := slices.Repeat([]float32{1}, 1<<22), make([]float32, 1<<22)
	p := expr.MustCompile(func(f *expr.Formula) { f.Output("y", expr.CumSum(expr.Input[float32](f, "x"))) })
	err := p.Run(cancelledOnceWritten{t.Context(), &y[0]}, expr.Slice("x", x), expr.Slice("y", y))
	if !errors.Is(err, context.Canceled) || y[len(y)-1] != 0 {
		t.Errorf("the run gave %v, and its last sum is %v", err, y[len(y)-1])
	}
}
