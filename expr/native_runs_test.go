package expr_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// withStreaming sends the outputs of any run that leaves the second cache past all the caches.
func withStreaming(t *testing.T) {
	old := isa.StreamFrom
	isa.StreamFrom = 1 << 12
	t.Cleanup(func() { isa.StreamFrom = old })
}

// A store that streams faults unless it is aligned, so each output must be watched by itself.
func TestStreamingToUnalignedSlices(t *testing.T) {
	withProcs(t, 3)
	withStreaming(t)
	eachTarget(t, func(t *testing.T) {
		for seed := range programs.Seeds(6) {
			r, f := suite.Seeded(seed), random.New(seed)
			columns := []int{2, 8, 48, 4, 1024, 70_000, 24, 3, 100}[seed%9]
			trial := f.Trial(random.Matrix{Rows: 60_000/columns + 1, Columns: columns})
			for _, offsets := range [][]int{{0}, {1 + r.IntN(15)}, {0, 0, 8}, r.Perm(16)} {
				trial.Allocate = func(e ir.Elem, n int) suite.Slice {
					offset := offsets[r.IntN(len(offsets))]
					return suite.NewSlice(e, offset+n).Cut(offset, offset+n)
				}
				args, verify := trial.Arguments(false)
				runNative(t, f.Program, append(args, Cores(1+r.IntN(3)))...)
				check(t, verify())
			}
		}
	})
}

// Rows whose length keeps changing get the kernels that serve any length.
func TestRandomFormulasOnRowsOfAnyLength(t *testing.T) {
	withStreaming(t)
	eachTarget(t, func(t *testing.T) {
		for seed := range programs.Seeds(3) {
			f, elements, streams := random.New(3*seed+2), 1000, seed%3 == 2
			if streams {
				elements = 50_000
			}
			var runs [][]Arg
			for i := range 6 { // enough that none of these lengths earns its own kernels first
				columns := cost.ShortestGeneralRow + i
				args, _ := f.Trial(random.Matrix{Rows: elements / columns, Columns: columns}).Arguments(false)
				runs = append(runs, args)
			}
			for i := 0; i < 1e7 && !f.Program.Native(); i++ {
				check(t, f.Program.Run(t.Context(), runs[i%len(runs)]...))
			}
			if !f.Program.Native() {
				t.Fatalf("formula %d has no native code", seed)
			}
			for i, columns := range []int{1001, 161, 512, 4099} {
				size, inPlace := random.Matrix{Rows: 1 + elements/columns, Columns: columns}, !streams && (i+int(seed))%2 == 0
				args, verify := guarded(t, f.Trial(size)).Arguments(inPlace)
				check(t, errors.Join(f.Program.Run(t.Context(), args...), verify()))
			}
		}
	})
}

// A call goes back and forth between plans, and its frames with it.
func TestSetChangesThePlan(t *testing.T) {
	withProcs(t, 3)
	sizes := []random.Matrix{{Rows: 1, Columns: 3}, {Rows: 67, Columns: 3}, {Rows: 3001, Columns: 3}, {Rows: 1, Columns: 200}, {Rows: 45, Columns: 200}, {Rows: 9, Columns: 13}, {Rows: 1, Columns: 9000}}
	eachTarget(t, func(t *testing.T) {
		for seed := range programs.Seeds(3) {
			r, f := suite.Seeded(seed), random.New(seed)
			var call *Call
			var trials []*random.Trial
			for i, size := range sizes {
				trials = append(trials, f.Trial(size))
				if args, _ := trials[i].Arguments(false); size.Columns <= 200 && size.Columns != 13 {
					call = runNative(t, f.Program, args...)
				}
			}
			for range 40 {
				args, verify := trials[r.IntN(len(trials))].Arguments(r.IntN(2) == 0)
				check(t, call.Set(append(args, Cores(1+r.IntN(3)))...))
				check(t, errors.Join(call.Run(t.Context()), verify()))
			}
		}
	})
}

// Plans arrive, and the oldest are forgotten, while other goroutines are in the middle of their runs.
func TestPlansChangeUnderRuns(t *testing.T) {
	withProcs(t, 4)
	eachTarget(t, func(t *testing.T) {
		for seed := range programs.Seeds(1) {
			f := random.New(3*seed + 1)
			binding, bound := context.WithCancel(t.Context())
			var group sync.WaitGroup
			sizes := []random.Matrix{{Rows: 500, Columns: 5}, {Rows: 20, Columns: 300}, {Rows: 1, Columns: 66_000}}
			for _, size := range sizes {
				trial := f.Trial(size)
				group.Go(func() {
					for run := 0; run < 3 || binding.Err() == nil; run++ {
						args, verify := trial.Arguments(run%2 == 1)
						if err := errors.Join(f.Program.Run(t.Context(), args...), verify()); err != nil {
							t.Error(err)
							return
						}
					}
				})
			}
			for columns := range 18 {
				sizes = append(sizes, random.Matrix{Rows: 2, Columns: 16 + columns})
			}
			for _, size := range sizes {
				args, _ := f.Trial(size).Arguments(false)
				if _, err := f.Program.Bind(args...); err != nil {
					t.Error(err)
				}
			}
			bound()
			group.Wait()
		}
	})
}

func TestBoundCallWithNoElements(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		p := MustCompile(func(f *Formula) {
			x := Input[float64](f, "x")
			f.Output("y", Div(x, Sum(x)))
			f.Output("sum", Sum(x))
		})
		long, none, sum := slices.Repeat([]float64{1}, 70_000), []float64(nil), []float64{1}
		call := runNative(t, p, Slice("x", long), Slice("y", long), Slice("sum", sum))
		check(t, call.Set(Slice("x", none), Slice("y", none)))
		if check(t, call.Run(t.Context())); sum[0] != 0 {
			t.Errorf("the sum of no elements is %v", sum[0])
		}
		check(t, call.Set(Slice("sum", none), RowLength(5)))
		check(t, call.Run(t.Context()))
		x := []float64{1, 1, 1, 1, 4}
		check(t, call.Set(Slice("x", x), Slice("y", x), Slice("sum", sum)))
		if check(t, call.Run(t.Context())); sum[0] != 8 || x[4] != 0.5 {
			t.Error(sum, x)
		}
	})
}

// Outputs that are other inputs: every load must come before the store to the same place, in whichever kernel that is.
func TestRotationInPlaceInNativeCode(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		for name, step := range map[string]func(Value) Value{
			"copy":   func(x Value) Value { return x },
			"cheap":  Neg,
			"costly": Tanh,
			"rows":   func(x Value) Value { return Sub(x, MaxOf(x)) },
		} {
			p := MustCompile(func(f *Formula) {
				for i := range 3 {
					x := Input[float32](f, fmt.Sprint("x", i))
					if i > 0 {
						x = step(x)
					}
					f.Output(fmt.Sprint("y", i), x)
				}
			})
			for _, columns := range []int{3, 21, 531, 70_001} {
				n := (1 + 1000/columns) * columns
				got, want := suite.Ramp(3*n), make([]float32, 3*n)
				bind := func(y []float32) []Arg {
					args := []Arg{RowLength(columns)}
					for i := range 3 {
						args = append(args, Slice(fmt.Sprint("x", i), got[i*n:][:n]), Slice(fmt.Sprint("y", i), y[(i+1)%3*n:][:n]))
					}
					return args
				}
				runNative(t, p, bind(want)...)
				if runNative(t, p, bind(got)...); !slices.Equal(got, want) {
					t.Errorf("%s, rows of %d: the results differ in place", name, columns)
				}
			}
		}
	})
}

// A run that is cancelled while it compiles leaves the program able to compile later.
func TestCancelWhileCompiling(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		p := MustCompile(func(f *Formula) { f.Output("y", Erf(Log(Tanh(Exp(Sin(Erfc(Input[float32](f, "x")))))))) })
		x, y := suite.Ramp(1<<20), make([]float32, 1<<20)
		for range 30 {
			ctx := &expiring{Context: t.Context()}
			ctx.left.Store(2) // which lasts for the first kernel
			if err := p.Run(ctx, Slice("x", x), Slice("y", y), Cores(1)); !errors.Is(err, context.Canceled) || p.Native() {
				t.Fatalf("got %v, and native code: %v", err, p.Native())
			}
		}
		runNative(t, p, Slice("x", x), Slice("y", y))
	})
}
