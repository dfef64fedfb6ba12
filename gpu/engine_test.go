package gpu_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
	"github.com/devmath-go/devmath/vecmath"
)

func TestMixedPlaces(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		r := suite.Seeded(1)
		for _, k := range must(suite.Matching("Remquo|IsNaN|CMul|Ldexp")) {
			for _, n := range []int{0, 1, 255, 1025, 4097, 20_000, 150_001} {
				places := make([]ongpu.Place, len(k.Params))
				for i := range places {
					places[i] = allPlaces[r.IntN(len(allPlaces))]
				}
				agree(t, dev, k, n, places...)
			}
		}
	})
}

func TestChainInPlace(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		type meters float32
		x := suite.Ramp(300_000)
		want := expOf(x)
		vecmath.Sqrt(want[10:20], want[10:20])
		clear(want[20:30])

		b, zeros := must(gpu.Upload(dev, x)), must(gpu.Alloc[float32](dev, 10))
		part := b.Slice(5, 40).Slice(5, 15)
		check(t, errors.Join(gpu.Exp(dev, b, b), gpu.Sqrt(dev, part, part), gpu.Copy(dev, b.Slice(20, 30), zeros), gpu.Copy(dev, gpu.Host(x), b)))
		if !slices.Equal(x, want) {
			t.Error("wrong results")
		}
		named := []meters{4}
		if check(t, gpu.Sqrt(dev, gpu.Host(named), gpu.Host(named))); named[0] != 2 {
			t.Errorf("root of a named type: %v", named)
		}
	})
}

func TestPinnedOutlivesDevice(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		x := suite.Ramp(200_000)
		want := expOf(expOf(x))
		neighbour, p := must(gpu.Pin(dev, x[:10])), must(gpu.Pin(dev, x[10:]))
		check(t, errors.Join(gpu.Exp(dev, p, p), gpu.Exp(dev, neighbour, neighbour)))
		check(t, errors.Join(gpu.Exp(dev, gpu.Host(x), gpu.Host(x)), neighbour.Unpin(), dev.Close(), p.Unpin()))
		if runtime.GC(); !slices.Equal(x, want) {
			t.Error("wrong results")
		}
	})
}

func TestManyGoroutines(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		kernels := must(suite.Matching("Exp|Pow"))
		var group sync.WaitGroup
		for i := range 64 {
			group.Go(func() {
				for round := range 3 {
					agree(t, dev, kernels[i%len(kernels)], 1+i*997, allPlaces[(i+round)%3], allPlaces[i/3%3])
				}
			})
		}
		group.Wait()
	})
}

func TestAllocationCycles(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		cycle := func(n int) { check(t, must(gpu.Alloc[float64](dev, n)).Free()) }
		cycle(1)
		before := must(dev.FreeMemory())
		for i := range 10_000 {
			cycle(1 + i%5000)
		}
		if after := must(dev.FreeMemory()); after < before {
			t.Errorf("free memory fell from %d to %d", before, after)
		}
	})
}

func TestRefusals(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		other := must(dev.Info().Open())
		x, dst := suite.Ramp(8), make([]float32, 8)
		b, freed, foreign := must(gpu.Upload(dev, x)), must(gpu.Upload(dev, x)), must(gpu.Upload(other, x))
		check(t, errors.Join(freed.Slice(1, 2).Free(), freed.Free()))
		into := func(dev *gpu.Device, x gpu.Array[float32]) error { return gpu.Exp(dev, gpu.Host(dst), x) }
		alloc := func(n int) error { _, err := gpu.Alloc[float64](dev, n); return err }
		for _, c := range []struct {
			err, cause error
			text       string
		}{
			{into(dev, freed), gpu.ErrFreed, "gpu.Exp: "},
			{into(dev, foreign), gpu.ErrWrongDevice, ""},
			{into(nil, b), gpu.ErrNoDevice, ""},
			{into(&gpu.Device{}, b), gpu.ErrNoDevice, ""},
			{into(dev, nil), nil, "nil"},
			{into(dev, (*gpu.Buffer[float32])(nil)), nil, "never allocated"},
			{into(dev, &gpu.Pinned[float32]{}), nil, "never pinned"},
			{into(dev, b.Slice(0, 9)), nil, "[0:9]"},
			{into(dev, b.Slice(0, 7)), nil, "lengths differ"},
			{gpu.Exp(dev, b.Slice(0, 4), b.Slice(1, 5)), nil, "overlaps"},
			{gpu.Exp(dev, gpu.Host(dst[:4]), gpu.Host(dst[1:5])), nil, "overlaps"},
			{gpu.AddRounded(dev, gpu.Host(dst), b, b, 4), nil, "unknown rounding mode 4"},
			{gpu.Compile[float32](dev, "CMul"), nil, `no function "CMul"`},
			{alloc(-1), nil, "negative"},
			{alloc(math.MaxInt / 16), gpu.ErrOutOfMemory, ""},
			{alloc(math.MaxInt), gpu.ErrOutOfMemory, ""},
			{errors.Join(other.Close(), other.Close(), foreign.Free(), into(other, foreign)), gpu.ErrClosed, ""},
		} {
			if c.err == nil || c.cause != nil && !errors.Is(c.err, c.cause) || !strings.Contains(c.err.Error(), c.text) {
				t.Errorf("got %v, want %v with %q", c.err, c.cause, c.text)
			}
		}
		if slices.Max(dst) != 0 {
			t.Error("a refused call wrote")
		}
		if check(t, into(dev, b)); !slices.Equal(dst, expOf(x)) {
			t.Error("the device does not work after the refusals")
		}
	})
}

// Each call of the driver fails in turn. The error names the cause, each element is old
// or new, the device works afterwards, and nothing leaks.
func TestDriverFailures(t *testing.T) {
	x := suite.Ramp(400_000)
	want := expOf(x)
	for method, cause := range map[string]error{
		"Compile": gpu.ErrCompile, "Launch": gpu.ErrLaunch, "Alloc": nil, "AllocHost": nil, "NewStream": nil, "Copy": nil, "Wait": nil,
	} {
		for _, injected := range []error{gpu.ErrOutOfMemory, gpu.ErrDeviceLost} {
			t.Run(method, func(t *testing.T) {
				dev, f := openFake(t, gpu.WithStaging(1<<20))
				calls, failing := 0, map[string]int{"Launch": 3, "Copy": 4, "Wait": 2}[method]
				f.fail = func(m string) error {
					if m == method {
						if calls++; calls > failing {
							return injected
						}
					}
					return nil
				}
				dst := make([]float32, len(x))
				if err := gpu.Exp(dev, gpu.Host(dst), gpu.Host(x)); !errors.Is(err, injected) || cause != nil && !errors.Is(err, cause) {
					t.Errorf("got %v", err)
				}
				for i, y := range dst {
					if y != 0 && y != want[i] {
						t.Fatalf("element %d is neither old nor new", i)
					}
				}
				f.fail = nil
				if check(t, gpu.Exp(dev, gpu.Host(dst), gpu.Host(x))); !slices.Equal(dst, want) {
					t.Error("wrong results after the failure")
				}
			})
		}
	}
}

func TestStagingCapAndKernelCache(t *testing.T) {
	const limit = 3 << 20
	dev, f := openFake(t, gpu.WithStaging(limit))
	check(t, gpu.Compile[float32](dev, "Exp"))
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() {
			x := suite.Ramp(1 << 20)
			if err := gpu.Exp(dev, gpu.Host(x), gpu.Host(x)); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); f.host == 0 || f.host > limit || f.compiles != 1 {
		t.Errorf("%d bytes of staging memory and %d compilations", f.host, f.compiles)
	}
	if _, err := gpu.Open(gpu.WithStaging(1000)); err == nil {
		t.Error("opened with too little staging memory")
	}
}

func TestForgottenBufferIsFreed(t *testing.T) {
	dev, f := openFake(t)
	must(gpu.Alloc[float32](dev, 100))
	const stream = 1
	for deadline := time.Now().Add(30 * time.Second); f.held() > stream; time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Now().After(deadline) {
			t.Fatal("the buffer is still held")
		}
	}
}
