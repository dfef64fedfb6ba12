package gpu_test

import (
	"math"
	"testing"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/vecmath"
)

// Every reduction that a formula can name, on special and hard values, in short rows and in one that takes passes.
func TestEveryReductionInAFormula(t *testing.T) {
	dev := openReal(t)
	for i, k := range random.Kernels() {
		if k.Lines == 0 {
			continue
		}
		f := random.Settings(k)[0].Formula(uint64(i))
		for _, size := range []random.Matrix{{Rows: 300, Columns: 5}, {Rows: 1, Columns: 20_001}} {
			runEverywhere(t, dev, suite.Seeded(uint64(i)), f.Trial(size))
		}
	}
}

// The device decides by itself whether a long row needs Mean's second pass.
func TestMeanOfLongResidentRow(t *testing.T) {
	dev := openReal(t)
	for _, last := range []float32{1, 3e38, float32(math.Inf(-1)), 2} {
		x := suite.Ramp(70_001)
		x[0], x[len(x)-1] = last, last
		if got, want := must(gpu.Mean(dev, must(gpu.Upload(dev, x)))), vecmath.Mean(x); got != want {
			t.Errorf("with %v at both ends, the mean is %v, want %v", last, got, want)
		}
	}
}
