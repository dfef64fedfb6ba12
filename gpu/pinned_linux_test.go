package gpu_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

func TestPinReadOnlyMapping(t *testing.T) {
	dev := openReal(t)
	weights := suite.NewSlice(ir.Float32, 1<<20)
	copy(suite.View[float32](weights), suite.Ramp(weights.Len()))
	path := filepath.Join(t.TempDir(), "weights")
	check(t, os.WriteFile(path, weights.Bytes, 0o444))
	file := must(os.Open(path))
	defer file.Close()
	for name, sharing := range map[string]int{"shared": syscall.MAP_SHARED, "private": syscall.MAP_PRIVATE} {
		t.Run(name, func(t *testing.T) {
			mapped := must(syscall.Mmap(int(file.Fd()), 0, len(weights.Bytes), syscall.PROT_READ, sharing))
			defer syscall.Munmap(mapped)
			refusesToWrite(t, dev, suite.View[float32](suite.Slice{Elem: ir.Float32, Bytes: mapped}))
		})
	}
}
