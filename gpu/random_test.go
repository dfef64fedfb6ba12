package gpu_test

import (
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
	"github.com/devmath-go/devmath/vecmath"
)

func TestSequenceDigests(t *testing.T) {
	dev := openReal(t, gpu.WithStaging(1<<20))
	recorded := must(suite.ReadDigests("../internal/check/suite/" + suite.DigestFile))
	for _, s := range suite.Sequences() {
		for _, where := range allPlaces {
			got := s.Digest(func(dst suite.Slice, seed, offset uint64) { check(t, ongpu.Draw(dev, s, dst, seed, offset, where)) })
			if want := recorded[s.Name()].Digest; got != want {
				t.Errorf("%s, %s: digest %s, want %s", s.Name(), where, got, want)
			}
		}
	}
}

// A long slice goes through the device in pieces, each of which must go on where the last one ended.
func TestRandomNumbersInPieces(t *testing.T) {
	const seed, offset = 3, math.MaxUint64 - 300_000
	got, want := make([]float64, 700_001), make([]float64, 700_001)
	check(t, gpu.Normal(openReal(t, gpu.WithStaging(1<<20)), gpu.Host(got), seed, offset))
	vecmath.Normal(want, seed, offset)
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("element %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func TestFaultyRandomCalls(t *testing.T) {
	dev, _ := openFake(t)
	check(t, gpu.RandomBits(dev, gpu.Host[uint32](nil), 1, 2))
	freed := must(gpu.Alloc[float32](dev, 8))
	check(t, freed.Free())
	if err := gpu.Normal(dev, freed, 1, 2); !errors.Is(err, gpu.ErrFreed) || !strings.Contains(err.Error(), "Normal") {
		t.Errorf("a freed buffer gives %v", err)
	}
	if err := gpu.Uniform[float32](dev, nil, 1, 2); err == nil || !strings.Contains(err.Error(), "nil") {
		t.Errorf("a nil array gives %v", err)
	}
}

func TestRandomBitsEqualCuRAND(t *testing.T) {
	dev := openReal(t)
	if _, err := exec.LookPath("nvcc"); err != nil || dev.Info().Platform != "CUDA" {
		t.Skip("needs an NVIDIA GPU and nvcc")
	}
	program := filepath.Join(t.TempDir(), "curand")
	if out, err := exec.Command("nvcc", "-arch=native", "-o", program, "testdata/curand.cu").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const count = 10_000
	r := suite.Seeded(6)
	var arguments []string
	var onCPU, onGPU []uint32
	for _, offset := range suite.EdgeOffsets {
		offset = min(offset, math.MaxUint64-count+1) // as cuRAND's numbers do not wrap
		seed, words := r.Uint64(), make([]uint32, count)
		arguments = append(arguments, fmt.Sprint(seed), fmt.Sprint(offset), fmt.Sprint(count))
		check(t, gpu.RandomBits(dev, gpu.Host(words), seed, offset))
		onGPU = append(onGPU, words...)
		vecmath.RandomBits(words, seed, offset)
		onCPU = append(onCPU, words...)
	}
	want := strings.Fields(string(must(exec.Command(program, arguments...).Output())))
	if len(want) != len(onCPU) {
		t.Fatalf("cuRAND gave %d words, want %d", len(want), len(onCPU))
	}
	for i := range want {
		if fmt.Sprint(onCPU[i]) != want[i] || onGPU[i] != onCPU[i] {
			t.Fatalf("word %d is %d on the CPU, %d on the GPU, and %s in cuRAND", i, onCPU[i], onGPU[i], want[i])
		}
	}
}
