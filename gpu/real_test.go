package gpu_test

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// These need a GPU, or the test double of HIP that .ci/run builds from testdata.

func TestDigests(t *testing.T) {
	dev := openReal(t)
	t.Log(dev.Info())
	recorded := must(suite.ReadDigests("../internal/check/suite/" + suite.DigestFile))
	for i, k := range suite.All() {
		if !programs.Sampled(i) {
			continue
		}
		t.Run(k.Name, func(t *testing.T) {
			t.Parallel()
			outputs := k.Run(func(args []suite.Slice) { check(t, ongpu.Run(dev, k, args, ongpu.Host)) }, k.DigestCases())
			if got, want := suite.Digest(outputs), recorded[k.Name].Digest; got != want {
				t.Errorf("digest %s, want %s", got, want)
			}
		})
	}
}

// On ROCm a root is our own correction of an estimate, which the test double makes as poor as a card may.
func TestRoots(t *testing.T) {
	dev := openReal(t)
	// Every subnormal float32, every one from 1 to 4, and a spread of all others.
	var singles []float32
	for i := range uint32(1 << 23) {
		singles = append(singles, math.Float32frombits(i), math.Float32frombits(127<<23+i), math.Float32frombits(128<<23+i), math.Float32frombits(i<<9))
	}
	sameRoots(t, dev, singles)

	// The hard ones lie next to the product of two neighbours. Near 1 and 2, that is nearly exact.
	doubles := []float64{0, math.Copysign(0, -1), -1, -5e-324, math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat64}
	r := suite.Seeded(3)
	for exponent := -538; exponent < 512; exponent++ {
		for i := range 100 {
			for _, significand := range []float64{1 + r.Float64(), 1 + float64(i)*0x1p-52, 2 - float64(i+1)*0x1p-52} {
				y := math.Ldexp(significand, exponent)
				x := y * math.Nextafter(y, math.Inf(1))
				doubles = append(doubles, y*y, x, math.Nextafter(x, 0), math.Nextafter(x, math.Inf(1)))
			}
		}
	}
	sameRoots(t, dev, doubles)
}

func sameRoots[T num.Float](t *testing.T, dev *gpu.Device, x []T) {
	got, want := make([]T, len(x)), make([]T, len(x))
	vecmath.Sqrt(want, x)
	check(t, gpu.Sqrt(dev, gpu.Host(got), gpu.Host(x)))
	for i := range x {
		if math.Float64bits(float64(got[i])) != math.Float64bits(float64(want[i])) {
			t.Fatalf("the root of %T %x is %x, want %x", x[i], x[i], got[i], want[i])
		}
	}
}

func TestReductions(t *testing.T) {
	dev := openReal(t, gpu.WithStaging(1<<20))
	for _, k := range must(suite.Matching("reduce")) {
		for i, n := range []int{0, 1, 15, 17, 511, 513, 16383, 16385, 100_003, 100_004, 1_200_005} {
			agree(t, dev, k, n, allPlaces[i%3])
		}
	}
}

func TestOver2To31Elements(t *testing.T) {
	dev := openReal(t)
	const n int64 = 1<<31 + 12345
	if dev.Info().Memory < 6*n || testing.Short() {
		t.Skip("needs 13 GB on the device and 9 GB on the host")
	}
	pattern := suite.Ramp(1009)
	want, size := expOf(expOf(pattern)), n
	x := slices.Repeat(pattern, int(size/1009+1))[:size]
	check(t, gpu.Exp(dev, gpu.Host(x), gpu.Host(x)))
	b := must(gpu.Upload(dev, x))
	check(t, errors.Join(gpu.Exp(dev, b, b), gpu.Copy(dev, gpu.Host(x), b)))
	for piece := range slices.Chunk(x, 1009) {
		if !slices.Equal(piece, want[:len(piece)]) {
			t.Fatal("wrong results")
		}
	}
	vecmath.Log(x, x)
	check(t, gpu.Log(dev, b, b))
	if got, want := must(gpu.Sum(dev, b.Slice(0, len(x)))), vecmath.Sum(x); got != want {
		t.Errorf("sum %v, want %v", got, want)
	}
}

// With DEVMATH_ROCM set, the real HIP library is on the search path, and must be what finds nothing.
func TestNoDevice(t *testing.T) {
	dev, err := gpu.Open()
	if err == nil {
		dev.Close()
		t.Skip("there is a GPU")
	}
	causes := []string{"no CUDA driver", "CUDA finds no device", "without cgo"}
	if os.Getenv("DEVMATH_ROCM") != "" {
		causes = []string{"ROCm finds no device"}
	}
	if !errors.Is(err, gpu.ErrNoDevice) || !slices.ContainsFunc(causes, func(c string) bool { return strings.Contains(err.Error(), c) }) {
		t.Errorf("got %v, want one of %q", err, causes)
	}
	t.Log(err)
}
