package gpu_test

import (
	"errors"
	"os"
	"testing"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
	"github.com/devmath-go/devmath/vecmath"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openFake returns a fake device, which must hold nothing once it is closed.
func openFake(t *testing.T, options ...gpu.Option) (*gpu.Device, *fake) {
	f := newFake()
	gpu.UseFakeDevices(t, f)
	dev := must(gpu.Open(options...))
	t.Cleanup(func() {
		f.fail = nil
		if check(t, dev.Close()); f.held() != 0 {
			t.Errorf("%d resources outlive the device", f.held())
		}
	})
	return dev, f
}

// openReal returns the machine's GPU, or skips the test.
func openReal(t *testing.T, options ...gpu.Option) *gpu.Device {
	dev, err := gpu.Open(options...)
	if errors.Is(err, gpu.ErrNoDevice) && os.Getenv("DEVMATH_FAKE_HIP") == "" {
		t.Skip("needs a GPU:", err)
	}
	check(t, err)
	t.Cleanup(func() { check(t, dev.Close()) })
	return dev
}

// onEach runs a test on the fake and on the real device, with the least staging memory.
func onEach(t *testing.T, test func(*testing.T, *gpu.Device)) {
	t.Run("fake", func(t *testing.T) {
		dev, _ := openFake(t, gpu.WithStaging(1<<20))
		test(t, dev)
	})
	t.Run("real", func(t *testing.T) { test(t, openReal(t, gpu.WithStaging(1<<20))) })
}

func expOf(x []float32) []float32 {
	want := make([]float32, len(x))
	vecmath.Exp(want, x)
	return want
}

// agree runs a kernel with its arguments in the given places, inside larger slices, and compares with the CPU.
func agree(t *testing.T, dev *gpu.Device, k suite.Kernel, n int, places ...ongpu.Place) {
	t.Helper()
	const margin = 3
	cases := k.Cases(suite.Typical, suite.Seeded(uint64(n)), n+2*margin)
	got, want := suite.Arguments(k.Params, cases), suite.Arguments(k.Params, cases)
	inner := func(args []suite.Slice) []suite.Slice {
		cut := suite.Cut(args, margin, margin+n)
		if k.Lines > 0 {
			cut[0] = args[0].Cut(0, 1)
		}
		return cut
	}
	k.Vector(inner(want))
	check(t, ongpu.Run(dev, k, inner(got), places...))
	if suite.Digest(got) != suite.Digest(want) {
		t.Errorf("%s of %d elements in %v differs from the CPU", k.Name, n, places)
	}
}

var allPlaces = []ongpu.Place{ongpu.Host, ongpu.Pinned, ongpu.Resident}
