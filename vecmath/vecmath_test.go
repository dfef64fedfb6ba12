package vecmath_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/race"
	"github.com/devmath-go/devmath/vecmath"
)

// The tests that cover every function are in internal/check/suite.

// stackLength is more than a tile, and than any other length at which a function changes its method.
const stackLength = 1100

// An array that escapes from a function is allocated on each call, as if the function itself allocated.
func TestNoFunctionAllocates(t *testing.T) {
	if race.Enabled {
		t.Skip("what the race detector is shown moves to the heap")
	}
	for name, call := range callsOnTheStack {
		for _, n := range []int{0, 3, 40, stackLength} {
			if allocations := testing.AllocsPerRun(2, func() { call(n) }); allocations > 0 {
				t.Errorf("%s of %d elements: %v allocations", name, n, allocations)
			}
		}
	}
}

// At some depth it is a kernel's own frame that makes the stack move, and with it the slices.
func TestStackMovesUnderKernel(t *testing.T) {
	const n = 140
	ones := func() bool {
		var x [n]float32
		vecmath.Exp(x[:], x[:])
		return slices.Min(x[:]) == 1 && slices.Max(x[:]) == 1
	}
	var descend func(depth int) bool
	descend = func(depth int) bool { return depth == 0 && ones() || depth > 0 && descend(depth-1) }
	for depth := range 1000 {
		right := make(chan bool)
		go func() { right <- descend(depth) }()
		if !<-right {
			t.Fatalf("wrong results at depth %d", depth)
		}
	}
}

func TestUnknownMode(t *testing.T) {
	x := []float32{1}
	for name, call := range map[string]func(){
		"vecmath.AddRounded": func() { vecmath.AddRounded(x, x, x, 4) },
		"generic.AddRounded": func() { generic.AddRounded(1.0, 2, 4) },
	} {
		func() {
			defer func() {
				if message := fmt.Sprint(recover()); message != name+": unknown rounding mode 4" || x[0] != 1 {
					t.Errorf("panic %q, with x = %v", message, x)
				}
			}()
			call()
		}()
	}
}

func TestNaNBitsAreCarried(t *testing.T) {
	const signalling, sign = 0x7FF0000000000123, 1 << 63
	x, dst := []float64{math.Float64frombits(signalling | sign)}, []float64{0}
	for _, c := range []struct {
		name string
		call func()
		want uint64
	}{
		{"Abs", func() { vecmath.Abs(dst, x) }, signalling},
		{"Neg", func() { vecmath.Neg(dst, x) }, signalling},
		{"Copysign", func() { vecmath.Copysign(dst, x, []float64{1}) }, signalling},
		{"Copysign from NaN", func() { vecmath.Copysign(dst, []float64{0}, x) }, sign},
		{"NaN", func() { vecmath.NaN(dst, []uint64{0xFFF0000000000012}) }, 0x7FF8000000000012},
	} {
		if c.call(); math.Float64bits(dst[0]) != c.want {
			t.Errorf("%s: %#x, want %#x", c.name, math.Float64bits(dst[0]), c.want)
		}
	}
	if got := math.Float32bits(generic.NaN[float32](1<<40 | 1<<23 | 5)); got != 0x7FC00005 || !generic.Signbit(x[0]) {
		t.Errorf("float32 NaN: %#x", got)
	}
}

// Inputs on which other libraries have failed.
func TestKnownTraps(t *testing.T) {
	if got := generic.FMA[float32](4097, 4097, 0x1p-30); got != 16785410 {
		t.Errorf("FMA rounds twice: %v", got)
	}
	x := []float64{0.00024450098000686866, 0}
	want := generic.Cos(x[0])
	for _, x[1] = range []float64{0, 1e20, math.NaN()} {
		y := slices.Clone(x)
		if vecmath.Cos(y, y); y[0] != want {
			t.Errorf("Cos depends on the neighbour %v", x[1])
		}
	}
}

// BenchmarkStopTheWorld reports how long the world takes to stop while a long call runs.
func BenchmarkStopTheWorld(b *testing.B) {
	x := slices.Repeat([]float64{1e300}, 32<<20)
	dst := slices.Clone(x)
	suite.MeasureStops(b, func() { vecmath.Sin(dst, x) })
}
