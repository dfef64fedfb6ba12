package gpu_test

import (
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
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
