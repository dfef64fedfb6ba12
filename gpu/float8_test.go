package gpu_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// Every float32 converts as it does in CUDA, on the CPU and on the GPU, and so does every 8-bit float.
func TestFloat8AsCUDA(t *testing.T) {
	dev := openReal(t)
	if _, err := exec.LookPath("nvcc"); err != nil || dev.Info().Platform != "CUDA" || testing.Short() {
		t.Skip("needs an NVIDIA GPU, nvcc and some seconds")
	}
	program := filepath.Join(t.TempDir(), "float8")
	if log, err := exec.Command("nvcc", "-arch=native", "-o", program, "testdata/float8.cu").CombinedOutput(); err != nil {
		t.Fatalf("nvcc: %v\n%s", err, log)
	}
	listing := string(must(exec.Command(program).Output()))
	checkFloat8[num.Float8E4M3](t, dev, pairsIn(listing, "from 0"), pairsIn(listing, "to 0"))
	checkFloat8[num.Float8E5M2](t, dev, pairsIn(listing, "from 1"), pairsIn(listing, "to 1"))
}

// pairsIn returns the two numbers of each line that starts with a label.
func pairsIn(listing, label string) map[uint64]uint64 {
	pairs := map[uint64]uint64{}
	for line := range strings.Lines(listing) {
		var key, value uint64
		if _, err := fmt.Sscanf(line, label+" %d %d", &key, &value); err == nil {
			pairs[key] = value
		}
	}
	return pairs
}

func checkFloat8[T num.Float8](t *testing.T, dev *gpu.Device, narrowed, widened map[uint64]uint64) {
	if len(narrowed) < 240 || len(widened) != 256 {
		t.Fatalf("CUDA's listing has %d stretches and %d values", len(narrowed), len(widened))
	}
	for bits, word := range widened {
		got, want := generic.Convert[float32](operand.Cast[T](uint8(bits)), num.ToNearestEven), math.Float32frombits(uint32(word))
		if math.Float32bits(got) != uint32(word) && (got == got || want == want) {
			t.Errorf("%T with the bits %#x is %v, and %v in CUDA", *new(T), bits, got, want)
		}
	}

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	starts := append(slices.Sorted(maps.Keys(narrowed)), 1<<32)
	for i, start := range starts[:len(starts)-1] {
		const share = 1 << 25
		for first := start; first < starts[i+1]; first += share {
			group.Go(func() error { return allConvertTo[T](dev, first, min(first+share, starts[i+1]), byte(narrowed[start])) })
		}
	}
	check(t, group.Wait())
}

// allConvertTo checks the float32s with the encodings from first to end-1.
func allConvertTo[T num.Float8](dev *gpu.Device, first, end uint64, want byte) error {
	const batch = 1 << 19
	words, onCPU, onGPU := make([]uint32, batch), make([]T, batch), make([]T, batch)
	for ; first < end; first += batch {
		n := int(min(batch, end-first))
		for i := range n {
			words[i] = uint32(first) + uint32(i)
		}
		x := operand.As[float32](words[:n])
		vecmath.Convert(onCPU[:n], x, num.ToNearestEven)
		err := gpu.Convert(dev, gpu.Host(onGPU[:n]), gpu.Host(x), num.ToNearestEven)
		for side, got := range map[string][]T{"CPU": onCPU[:n], "GPU": onGPU[:n]} {
			if bytes.Count(operand.As[byte](got), []byte{want}) != n {
				err = errors.Join(err, fmt.Errorf("on the %s, not all of %v to %v give %T the bits %#x", side, x[0], x[n-1], got[0], want))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
