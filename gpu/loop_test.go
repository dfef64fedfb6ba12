package gpu_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
)

func TestRandomLoops(t *testing.T) {
	dev := openReal(t, gpu.WithStaging(1<<20))
	sizes := []random.Matrix{{Rows: 1, Columns: 1}, {Rows: 401, Columns: 3}, {Rows: 9, Columns: 131}, {Rows: 1, Columns: 1500}}
	for seed := range uint64(8) {
		runEverywhere(t, dev, suite.Seeded(seed), random.Loops(seed).Trial(sizes[seed%4]))
	}
}

func TestGatherAtEveryType(t *testing.T) {
	dev := openReal(t)
	for _, f := range random.Lookups(3) {
		runEverywhere(t, dev, suite.Seeded(1), f.Trial(random.Matrix{Rows: 1, Columns: 149}))
	}
}

// The CPU computes what is the same for a whole run or a long row, so it must read those entries from the device.
func TestTablesOfAnyLengthAnywhere(t *testing.T) {
	dev := openReal(t, gpu.WithStaging(1<<20))
	p := expr.MustCompile(func(f *expr.Formula) {
		table, i := expr.Table[float32](f, "t"), expr.Input[float32](f, "i")
		at := func(index expr.Value) expr.Value { return expr.Gather(table, expr.To[int64](index), 0.5) }
		f.Output("y", expr.Add(at(i), expr.Add(at(expr.MaxOf(i)), expr.Gather(table, 2, 0.25))))
	})
	for _, length := range []int{0, 1, 1 << 20} {
		table, i := suite.Ramp(length), []float32{0, -1, 7, 1<<20 - 1}
		want := make([]float32, len(i))
		check(t, p.Run(t.Context(), expr.Slice("t", table), expr.Slice("i", i), expr.Slice("y", want)))
		for _, given := range []expr.Arg{expr.Slice("t", table), gpu.Bind("t", must(gpu.Upload(dev, table)))} {
			y := make([]float32, len(i))
			if check(t, gpu.Run(t.Context(), dev, p, given, expr.Slice("i", i), expr.Slice("y", y))); !slices.Equal(y, want) {
				t.Errorf("a table of %d gives %v, want %v", length, y, want)
			}
		}
	}
}

// countUp counts from 0 until it meets to, which it never does if that is negative or not whole.
func countUp(f *expr.Formula, to expr.Value) expr.Value {
	return expr.While(math.MaxInt, []expr.Value{expr.Constant[float64](f, 0)},
		func(s []expr.Value) expr.Value { return expr.NotEqual(s[0], to) },
		func(s []expr.Value) []expr.Value { return []expr.Value{expr.Add(s[0], 1)} })[0]
}

// These loops never end for the values that pad a row, or for an element that has left the loop around them.
func TestLoopsEndWithTheirElementsOrTheirContext(t *testing.T) {
	dev := openReal(t)
	for name, write := range map[string]func(f *expr.Formula, x expr.Value) expr.Value{
		"elements": countUp,
		"rows":     func(f *expr.Formula, x expr.Value) expr.Value { return expr.Add(x, countUp(f, expr.MinOf(x))) },
		"summed":   func(f *expr.Formula, x expr.Value) expr.Value { return expr.Add(x, expr.Sum(countUp(f, x))) },
		"nested": func(f *expr.Formula, x expr.Value) expr.Value {
			return expr.While(9, []expr.Value{x},
				func(s []expr.Value) expr.Value { return expr.NotEqual(s[0], 0.5) },
				func(s []expr.Value) []expr.Value { return []expr.Value{expr.FMA(countUp(f, s[0]), 0, 0.5)} })[0]
		},
	} {
		p := expr.MustCompile(func(f *expr.Formula) { f.Output("y", write(f, expr.Input[float64](f, "x"))) })
		for _, columns := range []int{5, 15} {
			x := []float64{3, 0, 40_000, 7, 1, 2, 2, 9, 4, 5, 6, 1, 8, 3, 2}
			want, got := make([]float64, len(x)), make([]float64, len(x))
			check(t, p.Run(t.Context(), expr.Slice("x", x), expr.Slice("y", want), expr.RowLength(columns)))
			run := func(ctx context.Context) error {
				b := must(gpu.Upload(dev, x))
				err := gpu.Run(ctx, dev, p, gpu.Bind("x", b), gpu.Bind("y", b), expr.RowLength(columns))
				check(t, errors.Join(gpu.Copy(dev, gpu.Host(got), b), b.Free()))
				return err
			}
			for _, ctx := range []context.Context{context.Background(), t.Context()} {
				if check(t, run(ctx)); !slices.Equal(got, want) {
					t.Errorf("%s: got %v, want %v", name, got, want)
				}
			}

			x[4] = -1
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			if err := run(ctx); !errors.Is(err, context.DeadlineExceeded) || !slices.Equal(got, x) {
				t.Errorf("%s: an endless loop gives %v, and leaves %v", name, err, got)
			}
			cancel()
		}
	}
}
