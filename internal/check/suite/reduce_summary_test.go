package suite

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// summaryLengths lie on both sides of each length at which a reduction changes its method, or starts a new tile.
var summaryLengths = []int{0, 1, 2, 3, 15, 16, 17, 31, 32, 33, 64, 65, 127, 128, 129, 255, 257, 513, 2047, 2048, 2049, 4100, 8191, 8192, 8193, 16390}

// eachSummaryLength calls check on every back end, with slices that touch unreadable memory and that draw has filled.
func eachSummaryLength[T any](t *testing.T, draw func(x []T), check func(x []T)) {
	const room = 1 << 18
	arena := BetweenGuards[T](t, room/int(unsafe.Sizeof(*new(T))))
	for _, n := range summaryLengths {
		for trial := range 4 + 300/(n+4) {
			x := arena[:n]
			if trial%2 == 1 {
				x = arena[len(arena)-n:]
			}
			draw(x)
			for _, level := range isa.Available() {
				On(level, func() { check(x) })
				if t.Failed() {
					t.Fatalf("that was on %v, for %d elements", level, n)
				}
			}
		}
	}
}

func identical[T num.Float](a, b T) bool {
	return math.Float64bits(float64(a)) == math.Float64bits(float64(b))
}

// plainIndex returns the first index that holds the extreme.
func plainIndex[T num.Float](x []T, extreme T) int {
	return slices.IndexFunc(x, func(v T) bool { return v == extreme && identical(v, extreme) })
}

func TestFirstIndex(t *testing.T) {
	t.Run("float32", func(t *testing.T) { checkFirstIndex[float32](t, ir.W32) })
	t.Run("float64", func(t *testing.T) { checkFirstIndex[float64](t, ir.W64) })
}

func checkFirstIndex[T num.Float](t *testing.T, w ir.Width) {
	r := Seeded(21)
	draw := func(x []T) {
		drawVector(r, w, x)
		switch r.IntN(3) {
		case 0: // Copies of the extremes make ties among columns, lines and pieces.
			for _, extreme := range []T{vecmath.MaxOf(x), vecmath.MinOf(x)} {
				for range min(len(x), 1<<r.IntN(8)) {
					x[r.IntN(len(x))] = extreme
				}
			}
		case 1:
			slices.Sort(x)
		}
	}
	eachSummaryLength(t, draw, func(x []T) {
		if got, want := vecmath.ArgMax(x), plainIndex(x, vecmath.MaxOf(x)); got != want {
			t.Errorf("ArgMax is %d, want %d", got, want)
		}
		if got, want := vecmath.ArgMin(x), plainIndex(x, vecmath.MinOf(x)); got != want {
			t.Errorf("ArgMin is %d, want %d", got, want)
		}
	})
}

func TestMean(t *testing.T) {
	t.Run("float32", func(t *testing.T) { checkMean[float32](t, ir.W32) })
	t.Run("float64", func(t *testing.T) { checkMean[float64](t, ir.W64) })
}

func checkMean[T num.Float](t *testing.T, w ir.Width) {
	r := Seeded(22)
	eachSummaryLength(t, func(x []T) { drawVector(r, w, x) }, func(x []T) {
		want := generic.Div(vecmath.Sum(x), T(len(x)))
		if !generic.IsFinite(want) && len(x) > 0 {
			// Any power of two that keeps the sum in range gives the same bits, as the elements that matter are huge.
			const scale = 0x1p-20
			want = generic.Div(plainSum(len(x), func(i int) T { return T(x[i] * scale) }), T(len(x))*scale)
		}
		if got := vecmath.Mean(x); !identical(got, want) {
			t.Errorf("Mean is %v, want %v", got, want)
		}
	})

	largest, least := T(w.MaxFinite()), T(w.Value(1))
	for _, n := range []int{1, 2, 3, 7, 100, 4099} {
		if got := vecmath.Mean(slices.Repeat([]T{least}, n)); got != least {
			t.Errorf("the mean of %d times %v is %v", n, least, got)
		}
		if got := vecmath.Mean(slices.Repeat([]T{-largest}, n)); !(-largest <= got && got < -0.99999*largest) {
			t.Errorf("the mean of %d times %v is %v", n, -largest, got)
		}
	}
	if got := vecmath.Mean([]T{largest, largest, T(-ir.Inf)}); got != T(-ir.Inf) {
		t.Errorf("an overflow beside -Inf gives %v", got)
	}
}

func TestLogSumExp(t *testing.T) {
	t.Run("float32", func(t *testing.T) { checkLogSumExp[float32](t, ir.W32) })
	t.Run("float64", func(t *testing.T) { checkLogSumExp[float64](t, ir.W64) })
}

func checkLogSumExp[T num.Float](t *testing.T, w ir.Width) {
	r := Seeded(23)
	var want T
	draw := func(x []T) {
		drawVector(r, w, x)
		if r.IntN(2) == 0 { // logits, of which some are masked
			for i := range x {
				if x[i] = T(30 * r.NormFloat64()); r.IntN(4) == 0 {
					x[i] = T(-ir.Inf)
				}
			}
		}
		switch largest := vecmath.MaxOf(x); {
		case len(x) == 0:
			want = T(-ir.Inf)
		case slices.ContainsFunc(x, generic.IsNaN):
			want = T(w.Value(w.Bits(ir.NaN)))
		case generic.IsInf(largest):
			want = largest
		default:
			want = largest + generic.Log(plainSum(len(x), func(i int) T { return generic.Exp(x[i] - largest) }))
		}
	}
	eachSummaryLength(t, draw, func(x []T) {
		if got := vecmath.LogSumExp(x); !identical(got, want) {
			t.Errorf("LogSumExp is %v, want %v", got, want)
		}
	})
	if got := vecmath.LogSumExp([]T{1000, 1000, T(-ir.Inf)}); got != 1000+math.Ln2 {
		t.Errorf("1000 + log 2 is %v", got)
	}
}

func TestHalfReductions(t *testing.T) {
	t.Run("Float16", checkHalfReductions[num.Float16])
	t.Run("BFloat16", checkHalfReductions[num.BFloat16])
}

// Each is the float32 reduction, rounded once.
func checkHalfReductions[T interface {
	num.Half
	comparable
}](t *testing.T) {
	r := Seeded(24)
	var singles []float32
	draw := func(x []T) {
		singles = make([]float32, len(x))
		drawVector(r, ir.W32, singles)
		vecmath.Convert(x, singles, num.ToNearestEven)
		vecmath.Convert(singles, x, num.ToNearestEven)
	}
	eachSummaryLength(t, draw, func(x []T) {
		check := func(name string, got T, want float32) {
			if got != generic.Convert[T](want, num.ToNearestEven) {
				t.Errorf("%s is %v, want %v", name, got, want)
			}
		}
		check("Sum", vecmath.Sum(x), vecmath.Sum(singles))
		check("Dot", vecmath.Dot(x, x), vecmath.Dot(singles, singles))
		check("MaxOf", vecmath.MaxOf(x), vecmath.MaxOf(singles))
		check("MinOf", vecmath.MinOf(x), vecmath.MinOf(singles))
		check("Mean", vecmath.Mean(x), vecmath.Mean(singles))
		check("LogSumExp", vecmath.LogSumExp(x), vecmath.LogSumExp(singles))
		if vecmath.ArgMax(x) != vecmath.ArgMax(singles) || vecmath.ArgMin(x) != vecmath.ArgMin(singles) {
			t.Error("ArgMax or ArgMin differs from that of float32")
		}
	})
}

func TestIntegerFolds(t *testing.T) {
	t.Run("int32", func(t *testing.T) { checkIntegerFolds[int32](t, math.MinInt32, math.MaxInt32) })
	t.Run("int64", func(t *testing.T) { checkIntegerFolds[int64](t, math.MinInt64, math.MaxInt64) })
	t.Run("uint32", func(t *testing.T) { checkIntegerFolds[uint32](t, 0, math.MaxUint32) })
	t.Run("uint64", func(t *testing.T) { checkIntegerFolds[uint64](t, 0, math.MaxUint64) })
}

func checkIntegerFolds[T num.Integer](t *testing.T, least, greatest T) {
	r := Seeded(25)
	draw := func(x []T) {
		center, spread := T(r.Uint64()), r.IntN(64)
		for i := range x {
			x[i] = center + T(r.Uint64()>>spread)
		}
	}
	eachSummaryLength(t, draw, func(x []T) {
		want := [3]T{0, least, greatest}
		for _, v := range x {
			want = [3]T{want[0] + v, max(want[1], v), min(want[2], v)}
		}
		if got := [3]T{reduce.Of(reduce.IntSum, x), reduce.Of(reduce.IntMaxOf, x), reduce.Of(reduce.IntMinOf, x)}; got != want {
			t.Errorf("Sum, MaxOf and MinOf are %v, want %v", got, want)
		}
	})
}
