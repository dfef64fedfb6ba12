package gpu_test

import (
	"os"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
)

func TestCumSum(t *testing.T) {
	dev := openReal(t, gpu.WithStaging(1<<20))
	// Around a segment, the pieces of the staging memory, and the launches for the tree.
	lengths := []int{1, 7, 2048, 2049, 5000, 70_001}
	if os.Getenv("DEVMATH_FAKE_HIP") == "" {
		lengths = append(lengths, 1<<17, 1<<19+1, 1_234_567)
	}
	for _, k := range suite.Of(defs.Catalog{}.CumSum()) {
		for _, n := range lengths {
			for _, place := range allPlaces {
				agree(t, dev, k, n, place)
			}
		}
	}
}

func TestCumSumInFormulas(t *testing.T) {
	dev := openReal(t)
	for name, write := range map[string]func(x, w expr.Value) expr.Value{
		"alone":      func(x, _ expr.Value) expr.Value { return expr.CumSum(x) },
		"of columns": func(x, w expr.Value) expr.Value { return expr.Add(x, expr.CumSum(w)) },
		"between": func(x, _ expr.Value) expr.Value {
			sums := expr.CumSum(expr.Exp(x))
			return expr.CumSum(expr.Div(sums, expr.MaxOf(sums)))
		},
	} {
		p := expr.MustCompile(func(f *expr.Formula) {
			f.Output("y", write(expr.Input[float32](f, "x"), expr.ColumnInput[float32](f, "w")))
		})
		for _, size := range [][2]int{{700, 3}, {9, 300}, {3, 9000}, {1, 9000}} {
			rows, columns := size[0], size[1]
			x, want := suite.Ramp(rows*columns), make([]float32, rows*columns)
			run := func(x, y expr.Arg) []expr.Arg {
				return []expr.Arg{x, y, expr.Slice("w", suite.Ramp(columns)), expr.RowLength(columns)}
			}
			check(t, p.Run(t.Context(), run(expr.Slice("x", x), expr.Slice("y", want))...))

			staged, resident, buffer := make([]float32, len(x)), make([]float32, len(x)), must(gpu.Alloc[float32](dev, len(x)))
			check(t, gpu.Run(t.Context(), dev, p, run(expr.Slice("x", x), expr.Slice("y", staged))...))
			check(t, gpu.Copy(dev, buffer, gpu.Host(x)))
			check(t, gpu.Run(t.Context(), dev, p, run(gpu.Bind("x", buffer), gpu.Bind("y", buffer))...))
			check(t, gpu.Copy(dev, gpu.Host(resident), buffer))
			check(t, buffer.Free())
			if !slices.Equal(staged, want) || !slices.Equal(resident, want) {
				t.Errorf("%s: %d rows of %d differ from the CPU", name, rows, columns)
			}
		}
	}
}
