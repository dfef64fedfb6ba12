package expr_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/vecmath"
)

func TestLargeRandomFormulas(t *testing.T) {
	withProcs(t, 3)
	short, long, manyLong := random.Matrix{Rows: 50, Columns: 33}, random.Matrix{Rows: 1, Columns: 40_001}, random.Matrix{Rows: 8, Columns: 17_000}
	for _, trial := range []*random.Trial{
		random.Deep(0).Trial(short), random.Deep(0).Trial(manyLong), random.Deep(1).Trial(long), random.Deep(2).Trial(long),
		random.Wide(0, 542, 3).Trial(short), random.Wide(1, 120, 40).Trial(random.Matrix{Rows: 2, Columns: 9000}),
	} {
		for i, cores := range []int{1, 1, 3, 3} {
			args, verify := trial.Arguments(i%2 == 1)
			if cores > 1 { // from here on, it is in native code where there is any
				_, err := trial.Program.Bind(args...)
				check(t, err)
			}
			check(t, trial.Program.Run(t.Context(), append(args, Cores(cores))...))
			check(t, verify())
		}
	}
}

// normalizing divides by the sum so many times, in twice as many steps.
func normalizing(times int) func(*Formula) {
	return func(f *Formula) {
		v := Input[float32](f, "x")
		for range times {
			v = Div(v, Sum(v))
		}
		f.Output("y", v)
	}
}

// counting adds 1 in each of so many steps.
func counting(steps int) func(*Formula) {
	return func(f *Formula) {
		v := Input[float32](f, "x")
		for range steps {
			v = Add(v, 1)
		}
		f.Output("y", v)
	}
}

// fanningOut has one input, and outputs for the rest of so many ports.
func fanningOut(ports int) func(*Formula) {
	return func(f *Formula) {
		x := Input[float32](f, "x")
		for i := range ports - 1 {
			f.Output(fmt.Sprint("y", i), Add(x, i))
		}
	}
}

func fannedOut(x, y []float32) []Arg {
	args := []Arg{Slice("x", x)}
	for piece := range slices.Chunk(y, len(x)) {
		args = append(args, Slice(fmt.Sprint("y", len(args)-1), piece))
	}
	return args
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Work is counted in bytes allocated, which every part of the compiler does in proportion.
func TestChainOfReductionsOnALongRow(t *testing.T) {
	x, y := slices.Repeat([]float32{1, 2, 4, 3}, 35_000), make([]float32, 140_000)
	work := func(times int) uint64 {
		return allocated(func() {
			check(t, MustCompile(normalizing(times)).Run(t.Context(), Slice("x", x), Slice("y", y), Cores(1)))
		})
	}
	const times = 1000
	work(1)
	if short, long := work(times/10), work(times); long > 12*short {
		t.Errorf("ten times the steps take %d bytes, not %d", long, short)
	}
	for range times {
		vecmath.DivScalar(x, x, vecmath.Sum(x))
	}
	if !slices.Equal(x, y) {
		t.Error("wrong results")
	}
}

// One value may go to any number of outputs, one of which is its input.
func TestManyOutputsOfOneValue(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		for name, step := range map[string]func(Value) Value{"input": To[float32], "negation": Neg} {
			work := func(outputs int) uint64 {
				p := MustCompile(func(f *Formula) {
					x := step(Input[float32](f, "x"))
					for i := range outputs {
						f.Output(fmt.Sprint("y", i), x)
					}
				})
				y := make([]float32, 50*outputs)
				copy(y, suite.Ramp(50))
				bytes := allocated(func() { runNative(t, p, fannedOut(y[:50], y)...) })
				if y[1] == 0 || !slices.Equal(y, slices.Repeat(y[:50], outputs)) {
					t.Errorf("the %d outputs of one %s differ", outputs, name)
				}
				return bytes
			}
			if few, many := work(MaxPorts/8), work(MaxPorts-1); many > 12*few {
				t.Errorf("eight times the outputs of one %s take %d bytes, not %d", name, many, few)
			}
		}
	})
}

func TestLimits(t *testing.T) {
	x := []float32{5, 7}
	if check(t, MustCompile(counting(MaxSteps)).Run(t.Context(), Slice("x", x), Slice("y", x))); x[1] != 7+MaxSteps {
		t.Error(x)
	}
	y := make([]float32, 2*(MaxPorts-1))
	if check(t, MustCompile(fanningOut(MaxPorts)).Run(t.Context(), fannedOut([]float32{5, 7}, y)...)); y[len(y)-1] != 7+MaxPorts-2 {
		t.Error(y[len(y)-1])
	}
	// The last two would never end, were they not refused at the limit.
	for cause, writes := range map[string][]func(*Formula){
		"more than 65536 steps":                         {counting(MaxSteps + 1), counting(1 << 30)},
		"more than 4096 inputs, parameters and outputs": {fanningOut(MaxPorts + 1), fanningOut(1 << 30)},
	} {
		for _, write := range writes {
			if _, err := Compile(write); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		}
	}
}

// A long formula is cancelled within a tile, and between passes.
func TestCancelLongFormula(t *testing.T) {
	p := MustCompile(normalizing(2000))
	for _, n := range []int{100, 200_000} {
		ctx, y := &expiring{Context: t.Context()}, make([]float32, n)
		ctx.left.Store(20)
		if err := p.Run(ctx, Slice("x", suite.Ramp(n)), Slice("y", y)); !errors.Is(err, context.Canceled) || slices.Max(y) != 0 || slices.Min(y) != 0 {
			t.Errorf("%d elements: got %v", n, err)
		}
	}
}

// BenchmarkGrowth compiles and runs ever larger formulas. The time for each step or port should stay level.
func BenchmarkGrowth(b *testing.B) {
	x, y := slices.Repeat([]float32{1}, 200_000), make([]float32, 200_000)
	measure := func(name string, size int, write func(*Formula), args ...Arg) {
		b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
			bytes := allocated(func() {
				for b.Loop() {
					if err := MustCompile(write).Run(b.Context(), append(args, Cores(1))...); err != nil {
						b.Fatal(err)
					}
				}
			})
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/each")
			b.ReportMetric(float64(bytes)/float64(b.N*size), "B/each")
		})
	}
	for steps := MaxSteps / 64; steps <= MaxSteps; steps *= 4 {
		measure("steps", steps, counting(steps), Slice("x", x[:16]), Slice("y", y[:16]))
		measure("reductions", steps, normalizing(steps/2), Slice("x", x), Slice("y", y))
		ports := steps / (MaxSteps / MaxPorts)
		measure("ports", ports, fanningOut(ports), fannedOut(x[:16], y[:16*(ports-1)])...)
	}
}
