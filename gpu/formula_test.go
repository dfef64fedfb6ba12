package gpu_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/fault"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/vecmath"
)

// relocated returns the arguments of a trial, with its arrays in the places that
// where gives, and a function that brings them back and checks the outputs.
func relocated(t *testing.T, dev *gpu.Device, trial *random.Trial, inPlace bool, where func() ongpu.Place) (args []expr.Arg, verify func()) {
	var undo []func() error
	moved := map[*byte]*gpu.Buffer[byte]{} // nil for an array that stays on the host
	args, compare := trial.ArgumentsBy(inPlace, func(name string, s suite.Slice) formula.Arg {
		b, known := moved[&s.Bytes[0]]
		if !known {
			switch where() {
			case ongpu.Pinned:
				undo = append(undo, must(gpu.Pin(dev, s.Bytes)).Unpin)
			case ongpu.Resident:
				b = must(gpu.Upload(dev, s.Bytes))
				undo = append(undo, func() error { return errors.Join(gpu.Copy(dev, gpu.Host(s.Bytes), b), b.Free()) })
			}
			moved[&s.Bytes[0]] = b
		}
		if b == nil {
			return s.Arg(name, false)
		}
		return formula.DeviceArg(name, formula.TypeOfElem(s.Elem), gpu.DeviceSliceOf(b), s.Len())
	})
	return args, func() {
		t.Helper()
		for _, step := range append(undo, compare) {
			check(t, step())
		}
	}
}

func TestRandomFormulas(t *testing.T) {
	dev := openReal(t, gpu.WithStaging(1<<20))
	sizes := [][2]int{{1, 1}, {700, 3}, {1, 40_001}, {37, 500}, {9, 2049}, {3, 9000}, {2, 70_000}}
	for n := range programs.Seeds(14) {
		seed := uint64(n)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f, r := random.New(seed), suite.Seeded(seed)
			for _, size := range [][2]int{sizes[seed%7], sizes[(seed+3)%7]} {
				runEverywhere(t, dev, r, f.Trial(random.Matrix{Rows: size[0], Columns: size[1]}))
			}
		})
	}
}

func TestEveryStep(t *testing.T) {
	dev := openReal(t)
	for _, f := range random.EveryStep(1) {
		runEverywhere(t, dev, suite.Seeded(1), f.Trial(random.Matrix{Rows: 37, Columns: 21}))
	}
}

// runEverywhere makes a trial in place and not, first with its arrays in a mixture of places, and then on the device.
// Half of the runs are on a stream.
func runEverywhere(t *testing.T, dev *gpu.Device, r *rand.Rand, trial *random.Trial) {
	t.Helper()
	stream := must(dev.NewStream())
	defer func() { check(t, stream.Close()) }()
	for round := range 4 {
		on := dev
		if (round+trial.Rows)%2 == 0 {
			on = stream
		}
		args, verify := relocated(t, dev, trial, round%2 == 1, func() ongpu.Place { return allPlaces[max(r.IntN(3), round-1)] })
		check(t, gpu.Run(t.Context(), on, trial.Program, args...))
		verify()
	}
}

// Each of these takes several kernels, and the long rows of the deep one keep temporaries.
func TestLargeFormulas(t *testing.T) {
	dev := openReal(t)
	short, long := random.Matrix{Rows: 70, Columns: 33}, random.Matrix{Rows: 1, Columns: 20_001}
	wide, deep := random.Wide(0, 542, 3), random.Deep(0)
	for _, trial := range []*random.Trial{wide.Trial(short), random.Wide(1, 280, 3).Trial(long), deep.Trial(short), deep.Trial(long)} {
		runEverywhere(t, dev, suite.Seeded(1), trial)
	}
}

func TestFormulaWithTheMostPorts(t *testing.T) {
	const pairs = expr.MaxPorts / 2
	dev, x := openReal(t, gpu.WithStaging(1<<20)), suite.Ramp(pairs*100)
	var args []expr.Arg
	p := expr.MustCompile(func(f *expr.Formula) {
		for i := range pairs {
			in, out := fmt.Sprint("x", i), fmt.Sprint("y", i)
			f.Output(out, expr.Neg(expr.Input[float32](f, in)))
			args = append(args, expr.Slice(in, x[i*100:][:100]), expr.Slice(out, x[i*100:][:100]))
		}
	})
	check(t, gpu.Run(t.Context(), dev, p, args...))
	if vecmath.Neg(x, x); !slices.Equal(x, suite.Ramp(len(x))) {
		t.Error("wrong results")
	}
}

// Its passes are alike, so a long chain of reductions takes no more kernels than a short one.
func TestChainOfReductions(t *testing.T) {
	auto, w := openWatched(t)
	p := expr.MustCompile(func(f *expr.Formula) {
		v := expr.Input[float32](f, "x")
		for range 300 {
			v = expr.Div(v, expr.Sum(v))
		}
		f.Output("y", v)
	})
	x, got, want := suite.Ramp(1000), make([]float32, 1000), make([]float32, 1000)
	check(t, p.Run(t.Context(), expr.Slice("x", x), expr.Slice("y", want)))
	check(t, gpu.Run(t.Context(), auto.Device(), p, expr.Slice("x", x), expr.Slice("y", got)))
	if !slices.Equal(got, want) || w.loaded.Load() > 8 {
		t.Errorf("%d kernels give %v, want %v", w.loaded.Load(), got[1], want[1])
	}
}

func TestLongResidentReduction(t *testing.T) {
	dev, x := openReal(t), suite.Ramp(4<<20+12345)
	b := must(gpu.Upload(dev, x))
	if got, want := must(gpu.Norm(dev, b)), vecmath.Norm(x); got != want {
		t.Errorf("norm %v, want %v", got, want)
	}
	if got, want := must(gpu.Dot(dev, b, b)), vecmath.Dot(x, x); got != want {
		t.Errorf("dot product %v, want %v", got, want)
	}
}

func TestCompositesOfNothing(t *testing.T) {
	dev := openReal(t)
	none := must(gpu.Alloc[float64](dev, 0))
	if dot, reciprocal := must(gpu.Dot(dev, none, none)), must(gpu.Rnorm(dev, none)); dot != 0 || !math.IsInf(reciprocal, 1) {
		t.Error(dot, reciprocal)
	}
	if _, err := gpu.Dot(dev, none, gpu.Host([]float64{1})); err == nil || !strings.HasPrefix(err.Error(), "gpu.Dot: lengths differ") {
		t.Errorf("got %v", err)
	}
}

func TestCompileAheadOfComposites(t *testing.T) {
	auto, w := openWatched(t)
	dev, x := auto.Device(), gpu.Host(suite.Ramp(100))
	check(t, gpu.Compile[float32](dev, "Norm", "AddScalar"))
	before := w.loaded.Load()
	must(gpu.Norm(dev, x))
	if check(t, gpu.AddScalar(dev, x, x, 1)); w.loaded.Load() != before {
		t.Error("a call compiled a kernel")
	}
}

var growth = expr.MustCompile(func(f *expr.Formula) { f.Output("y", expr.Exp(expr.Input[float32](f, "x"))) })

func TestFormulaRefusals(t *testing.T) {
	dev, _ := openFake(t)
	x := suite.Ramp(8)
	live, freed := must(gpu.Upload(dev, x)), must(gpu.Upload(dev, x))
	check(t, freed.Free())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	y := expr.Slice("y", x)
	for cause, err := range map[error]error{
		gpu.ErrFreed:     gpu.Run(t.Context(), dev, growth, gpu.Bind("x", freed), y),
		gpu.ErrNoDevice:  gpu.Run(t.Context(), nil, growth, gpu.Bind("x", live), y),
		context.Canceled: gpu.Run(cancelled, dev, growth, gpu.Bind("x", live), y),
	} {
		if !errors.Is(err, cause) {
			t.Errorf("got %v, want %v", err, cause)
		}
	}
	if growth.Run(t.Context(), gpu.Bind("x", live), y) == nil || gpu.Run(t.Context(), dev, growth, gpu.Bind("x", live.Slice(0, 9)), y) == nil {
		t.Error("ran on the CPU with a buffer, or with a bad slice of one")
	}
	if !slices.Equal(x, suite.Ramp(8)) {
		t.Error("a refused run wrote")
	}
}

func TestKernelOfForgottenProgramIsUnloaded(t *testing.T) {
	auto, w := openWatched(t)
	x := suite.Ramp(10)
	check(t, gpu.Run(t.Context(), auto.Device(), expr.MustCompile(func(f *expr.Formula) {
		f.Output("y", expr.Neg(expr.Input[float32](f, "x")))
	}), expr.Slice("x", x), expr.Slice("y", x)))
	for deadline := time.Now().Add(30 * time.Second); w.loaded.Load() > 0; time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Now().After(deadline) {
			t.Fatal("the kernel is still loaded")
		}
	}
}

// Goroutines of their own copy the pieces of a Go slice.
func TestFaultReachesTheCaller(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		const n = 1 << 20
		y := make([]float32, n)
		fault.Expect(t, n, func(x []float32) error { return gpu.Exp(dev, gpu.Host(y), gpu.Host(x)) })
		x := suite.Ramp(n)
		if check(t, gpu.Exp(dev, gpu.Host(y), gpu.Host(x))); !slices.Equal(y, expOf(x)) {
			t.Error("wrong results after a fault")
		}
	})
}
