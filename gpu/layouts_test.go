package gpu_test

import (
	"fmt"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// A kernel's layout depends on the length of its rows, on the size of its elements, and on where its arrays start.
func TestEveryLayout(t *testing.T) {
	dev := openReal(t)
	t.Run("float32", func(t *testing.T) {
		tryLayouts[float32, float32](t, dev, []shape{
			{300, 1, 0, 0}, {301, 2, 0, 0}, {700, 3, 0, 0}, {77, 12, 0, 0}, {77, 16, 0, 0}, {33, 27, 0, 0}, {9, 100, 0, 0}, {9, 100, 0, 6}, {9, 100, 3, 0},
			{5, 512, 0, 4}, {3, 1300, 0, 0}, {2, 20_000, 0, 0}, {2, 50_257, 0, 0}, {3, 131_072, 0, 0},
			{1, 1, 0, 0}, {1, 4099, 0, 0}, {1, 65_535, 1, 0}, {1, 70_003, 0, 0}, {2, 140_001, 0, 0},
		})
	})
	t.Run("BFloat16", func(t *testing.T) {
		tryLayouts[num.BFloat16, float32](t, dev, []shape{
			{700, 3, 0, 0}, {131, 6, 0, 0}, {77, 16, 0, 0}, {9, 100, 0, 0}, {9, 520, 0, 8}, {3, 4096, 0, 0}, {2, 70_000, 0, 0}, {1, 4103, 0, 0}, {1, 70_005, 0, 0},
		})
	})
	t.Run("float64", func(t *testing.T) {
		tryLayouts[float64, float64](t, dev, []shape{{77, 5, 0, 0}, {9, 64, 0, 0}, {3, 3000, 0, 0}, {2, 40_000, 0, 0}, {1, 70_001, 0, 0}})
	})
}

// A shape is that of arrays that start some elements into their buffers, and have a gap after each row.
type shape struct{ rows, columns, offset, gap int }

// tryLayouts compares with the CPU a formula whose arrays have one type, and its steps another. It has
// three tiers, a value that is worth keeping between them, rare paths, and a port of every shape.
func tryLayouts[Stored num.Real, T num.Float](t *testing.T, dev *gpu.Device, shapes []shape) {
	p := expr.MustCompile(func(f *expr.Formula) {
		x, weight := expr.To[T](expr.Input[Stored](f, "x")), expr.To[T](expr.ColumnInput[Stored](f, "weight"))
		e := expr.Exp(expr.Mul(expr.Sub(x, expr.MaxOf(x)), expr.RowInput[T](f, "scale")))
		total := expr.Sum(e)
		f.Output("y", expr.To[Stored](expr.Mul(expr.Div(e, total), weight)))
		f.Output("spread", expr.Sum(expr.Sub(expr.Mul(x, total), expr.Column[T](f))))
	})
	for _, s := range shapes {
		t.Run(fmt.Sprint(s), func(t *testing.T) {
			t.Parallel()
			stride := s.columns + s.gap
			n := (s.rows-1)*stride + s.columns
			x, weight, scale := drawn[Stored](s.offset+n+9), drawn[Stored](s.columns), drawn[T](s.rows)
			want, wantSpread := drawn[Stored](len(x)), make([]T, s.rows)
			y, spread := must(gpu.Upload(dev, want)), must(gpu.Upload(dev, wantSpread))
			check(t, p.Run(t.Context(), expr.RowLength(s.columns), expr.Slice("weight", weight), expr.Slice("scale", scale), expr.Slice("spread", wantSpread),
				expr.Matrix("x", x[s.offset:][:n], stride), expr.Matrix("y", want[s.offset:][:n], stride)))
			check(t, gpu.Run(t.Context(), dev, p, expr.RowLength(s.columns),
				gpu.Bind("weight", must(gpu.Upload(dev, weight))), expr.Slice("scale", scale), gpu.Bind("spread", spread),
				gpu.BindMatrix("x", must(gpu.Upload(dev, x)).Slice(s.offset, s.offset+n), stride), gpu.BindMatrix("y", y.Slice(s.offset, s.offset+n), stride)))
			holds(t, dev, y, want)
			holds(t, dev, spread, wantSpread)
		})
	}
}

// drawn returns numbers from 0 to 10, of which the exponentials of a few differences underflow when they are scaled.
func drawn[T num.Real](n int) []T {
	random, doubles, x := suite.Seeded(uint64(n)), make([]float64, n), make([]T, n)
	for i := range doubles {
		if doubles[i] = 10 * random.Float64(); i%37 == 5 {
			doubles[i] *= -100
		}
	}
	vecmath.Convert(x, doubles, num.ToNearestEven)
	return x
}

func holds[T num.Real](t *testing.T, dev *gpu.Device, b *gpu.Buffer[T], want []T) {
	t.Helper()
	got := make([]T, len(want))
	check(t, gpu.Copy(dev, gpu.Host(got), b))
	for i := range got {
		if got[i] != want[i] && (got[i] == got[i] || want[i] == want[i]) {
			t.Fatalf("element %d of %d is %v, want %v", i, len(got), got[i], want[i])
		}
	}
}
