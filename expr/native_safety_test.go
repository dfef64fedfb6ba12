package expr_test

import (
	"bytes"
	"io"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/fault"
	"github.com/devmath-go/devmath/internal/kernels/race"
	"github.com/devmath-go/devmath/internal/run/native"
)

func scaling(by float64) *Program {
	return MustCompile(func(f *Formula) { f.Output("y", Mul(Input[float32](f, "x"), by)) })
}

func TestFaultInNativeCode(t *testing.T) {
	withProcs(t, 4)
	eachTarget(t, func(t *testing.T) {
		for _, n := range []int{1 << 14, 1 << 21} {
			y := make([]float32, n)
			for _, p := range []*Program{scaling(2), softmax} {
				fault.Expect(t, n, func(x []float32) error {
					runNative(t, p, Slice("x", x), Slice("y", y), RowLength(8))
					return nil
				})
			}
		}
	})
}

// The runtime's signals arrive while native code runs, and the collector frees the code of other programs beside it.
func TestNativeCodeUnderProfilersAndCollector(t *testing.T) {
	withProcs(t, 4)
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	if trace.Start(io.Discard) == nil {
		defer trace.Stop()
	}
	eachTarget(t, func(t *testing.T) {
		x, want := suite.Ramp(1<<16), make([]float32, 1<<16)
		check(t, softmax.Run(t.Context(), Slice("x", x), Slice("y", want), RowLength(64)))
		var stop atomic.Bool
		var group sync.WaitGroup
		for range 2 {
			y := make([]float32, len(x))
			call := runNative(t, softmax, Slice("x", x), Slice("y", y), RowLength(64))
			group.Go(func() {
				for !stop.Load() {
					if err := call.Run(t.Context()); err != nil || !slices.Equal(y, want) {
						t.Error("a run went wrong:", err)
						return
					}
				}
			})
		}
		var stacks bytes.Buffer
		y := make([]float32, len(x))
		for i := range 20 {
			runNative(t, scaling(float64(i)), Slice("x", x), Slice("y", y))
			runtime.GC()
			check(t, pprof.Lookup("goroutine").WriteTo(&stacks, 2))
			if y[9] != x[9]*float32(i) {
				t.Errorf("program %d gives %v", i, y[9])
			}
		}
		stop.Store(true)
		group.Wait()
	})
}

// settle collects until the mapped code is at most the given size, and returns the bytes on the heap.
func settle(t *testing.T, mapped int64) uint64 {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		runtime.GC()
		if native.MappedBytes.Load() <= mapped {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("%d bytes of code stay mapped, and %d did before", native.MappedBytes.Load(), mapped)
		}
	}
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestDroppedProgramsLeaveNothing(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		x, count := suite.Ramp(64), programs.Seeds(1000)
		mapped, compiled := native.MappedBytes.Load(), native.Compiled.Load()
		before := settle(t, mapped)
		for i := range count {
			runNative(t, scaling(float64(1000+i)), Slice("x", x), Slice("y", x))
		}
		const slack = 256 << 10
		if after := settle(t, mapped); after > before+slack || native.Compiled.Load()-compiled != int64(count) {
			t.Errorf("%d kernels took the heap from %d bytes to %d", native.Compiled.Load()-compiled, before, after)
		}
	})
}

// Each loop is a function of its own, about which the planners work things out.
func TestDroppedLoopsLeaveNothing(t *testing.T) {
	const columns, slack = 64, 128 << 10
	x, y := make([]float64, columns), make([]float64, 16*columns)
	run := func(limit int) {
		p := MustCompile(func(f *Formula) { f.Output("y", countUp(f, limit, ColumnInput[float64](f, "x"))) })
		check(t, p.Run(t.Context(), Slice("x", x), Slice("y", y)))
	}
	run(1)
	mapped := native.MappedBytes.Load()
	before := settle(t, mapped)
	for limit := range 300 {
		run(limit)
	}
	if after := settle(t, mapped); after > before+slack {
		t.Errorf("the heap went from %d bytes to %d", before, after)
	}
}

func TestEqualProgramsShareTheirCode(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		x := suite.Ramp(64)
		first := runNative(t, scaling(0.123), Slice("x", x), Slice("y", x))
		before := native.Compiled.Load()
		if runNative(t, scaling(0.123), Slice("x", x), Slice("y", x)); native.Compiled.Load() != before {
			t.Error("an equal program was compiled again")
		}
		runtime.KeepAlive(first)
	})
}

func TestRaceDetectorSeesNativeCode(t *testing.T) {
	if !race.Enabled || native.Target() == nil {
		t.Skip("needs -race, and native code")
	}
	for _, access := range []string{"read", "write"} {
		if out, _ := exec.Command("go", "run", "-race", "./testdata/race", access).CombinedOutput(); !bytes.Contains(out, []byte("DATA RACE")) {
			t.Errorf("no race on a %s: %s", access, out)
		}
	}
}

// BenchmarkStopTheWorld measures how long the runtime waits for a goroutine that is in native code.
func BenchmarkStopTheWorld(b *testing.B) {
	x := suite.Ramp(1 << 24)
	call, err := softmax.Bind(Slice("x", x), Slice("y", x), RowLength(1024), Cores(1))
	if err != nil {
		b.Fatal(err)
	}
	suite.MeasureStops(b, func() { call.Run(b.Context()) })
}
