package expr_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/internal/kernels/race"
	"github.com/devmath-go/devmath/vecmath"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func withProcs(t *testing.T, n int) {
	old := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

var softmax = MustCompile(func(f *Formula) {
	x := Input[float32](f, "x")
	e := Exp(Sub(x, MaxOf(x)))
	f.Output("y", Div(e, Sum(e)))
})

func TestRandomFormulas(t *testing.T) {
	withProcs(t, 3)
	// Between them: rows shorter and longer than a tile, and long rows that are shared out whole and in parts.
	small := [][2]int{{1, 1}, {700, 3}, {9, 131}, {9, 384}, {5, 1024}, {3, 1152}, {2, 5000}}
	large := [][2]int{{150, 777}, {1, 140_001}, {2, 66_000}, {12, 33_000}}
	for seed := range programs.Seeds(32) {
		f := random.New(seed)
		sizes := small
		if seed < 12 {
			sizes = append(sizes, large[seed%4])
		}
		for _, size := range sizes {
			trial := f.Trial(random.Matrix{Rows: size[0], Columns: size[1]})
			for i, cores := range []int{1, 1, 2, 3} {
				args, verify := trial.Arguments(i%2 == 1)
				level := isa.Active
				if size[0]*size[1] < 5000 {
					level = isa.Available()[i%len(isa.Available())]
				}
				suite.On(level, func() { check(t, f.Program.Run(t.Context(), append(args, Cores(cores))...)) })
				check(t, verify())
			}
		}
	}
}

func TestConcurrentRuns(t *testing.T) {
	f := random.New(1)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			trial := f.Trial(random.Matrix{Rows: 1 + i, Columns: 20_000 >> i})
			for range 5 {
				args, verify := trial.Arguments(true)
				if err := errors.Join(f.Program.Run(t.Context(), args...), verify()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

func TestNoElements(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[float64](f, "x")
		f.Output("y", Div(x, Sum(x)))
		f.Output("sum", Add(Sum(x), Norm(x)))
		f.Output("max", MaxOf(x))
	})
	none, sum, largest := []float64(nil), []float64{1}, []float64{1}
	check(t, p.Run(t.Context(), Slice("x", none), Slice("y", none), Slice("sum", none), Slice("max", none), RowLength(5)))
	check(t, p.Run(t.Context(), Slice("x", none), Slice("y", none), Slice("sum", sum), Slice("max", largest)))
	if sum[0] != 0 || !math.IsNaN(largest[0]) {
		t.Errorf("sum %v and maximum %v", sum, largest)
	}
}

func TestSwapInPlace(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		f.Output("b", Input[int16](f, "x"))
		f.Output("a", Input[int16](f, "y"))
	})
	x, y := []int16{1, 2}, []int16{3, 4}
	if check(t, p.Run(t.Context(), Slice("x", x), Slice("y", y), Slice("a", x), Slice("b", y))); !slices.Equal(append(x, y...), []int16{3, 4, 1, 2}) {
		t.Error(x, y)
	}
}

func TestIntegerOperands(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		n := IntMax(Input[int32](f, "n"), -2)
		f.Output("power", Pown(Constant[float64](f, 2), n))
		f.Output("nan", NaN[float32](To[uint64](Ldexp(To[float32](n), 4))))
	})
	power, nan := make([]float64, 2), make([]float32, 2)
	check(t, p.Run(t.Context(), Slice("n", []int32{-7, 3}), Slice("power", power), Slice("nan", nan)))
	if power[0] != 0.25 || power[1] != 8 || math.Float32bits(nan[1]) != 0x7FC00030 {
		t.Errorf("%v and %x", power, math.Float32bits(nan[1]))
	}
}

func TestMap(t *testing.T) {
	x := suite.Ramp(300_000)
	got, want := make([]float32, len(x)), make([]float32, len(x))
	vecmath.Exp(want, x)
	vecmath.Pow(want, want, x)
	if check(t, errors.Join(Map(t.Context(), Exp, got, x), Map2(t.Context(), Pow, got, got, x))); !slices.Equal(got, want) {
		t.Error("wrong results")
	}
}

// testing.AllocsPerRun would keep to one core.
func TestNoAllocationOnceWarm(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector makes pools forget")
	}
	withProcs(t, 2)
	x, y, ctx := suite.Ramp(1<<20), make([]float32, 1<<20), t.Context()
	for _, columns := range []int{16, 4096, 1 << 17, 1 << 20} {
		_, err := softmax.Bind(Slice("x", x), Slice("y", y), RowLength(columns)) // which does any compiling
		check(t, err)
		fewest := uint64(math.MaxUint64)
		// The runtime takes some dozens of goroutines to fill its own free lists.
		for run := 0; run < 200 && fewest > 0; run++ {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := softmax.Run(ctx, Slice("x", x), Slice("y", y), RowLength(columns))
			runtime.ReadMemStats(&after)
			check(t, err)
			if fewest = min(fewest, after.Mallocs-before.Mallocs); after.TotalAlloc-before.TotalAlloc > 1<<20 {
				t.Errorf("rows of %d: a run took %d bytes", columns, after.TotalAlloc-before.TotalAlloc)
			}
		}
		if fewest > 0 {
			t.Errorf("rows of %d: %d allocations", columns, fewest)
		}
	}
}

// An expiring context is cancelled once it has been asked so many times.
type expiring struct {
	context.Context
	left atomic.Int64
}

func (e *expiring) Err() error {
	if e.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancel(t *testing.T) {
	x := suite.Ramp(1 << 23)
	for _, columns := range []int{256, 1 << 18, len(x)} {
		for _, asked := range []int64{0, 4} {
			ctx, y, want := &expiring{Context: t.Context()}, make([]float32, len(x)), make([]float32, len(x))
			ctx.left.Store(asked)
			if err := softmax.Run(ctx, Slice("x", x), Slice("y", y), RowLength(columns)); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			check(t, softmax.Run(t.Context(), Slice("x", x), Slice("y", want), RowLength(columns)))
			for i := range y {
				if y[i] != 0 && (y[i] != want[i] || i > int(asked)*len(x)/16) {
					t.Fatalf("rows of %d: element %d is %v after a cancellation", columns, i, y[i])
				}
			}
		}
	}
}
