package native

import (
	"runtime"
	"testing"
	"time"
	"unsafe"

	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

func init() { ir.AfterEachPass = (*ir.Kernel).Verify }

// eachTarget runs test for every instruction set that native code is made for here.
func eachTarget(t *testing.T, test func(t *testing.T)) {
	for _, level := range isa.Available() {
		suite.On(level, func() {
			t.Run(level.String(), func(t *testing.T) {
				if Target() == nil {
					t.Skip("no native code is made for this level on this system")
				}
				test(t)
			})
		})
	}
}

func mustCompile(t *testing.T, k *ir.Kernel) *Kernel {
	kernel, err := Compile(k, Target())
	if err != nil {
		t.Fatal(err)
	}
	return kernel
}

// agree runs a kernel on lengths that end in each of its loops, and compares it with the interpreter.
func agree(t *testing.T, k *ir.Kernel, lengths ...int) {
	const canary = 0xDEADBEEF
	kernel := mustCompile(t, k)
	block := NewBlock(kernel.BlockBytes + 8)
	for _, n := range lengths {
		trial := programs.NewTrial(k, n)
		for i, p := range k.Params {
			if block[i] = uint64(uintptr(unsafe.Pointer(&trial.Args[i].Bytes[0]))); p.Scalar {
				block[i] = trial.Args[i].At(0)
			}
		}
		block[len(k.Params)], block[kernel.BlockBytes/8] = uint64(n), canary
		kernel.Call(block)
		if err := trial.Check(); err != nil {
			t.Error(err)
			return
		}
		if block[kernel.BlockBytes/8] != canary {
			t.Errorf("%s writes past its block", k.Name)
		}
	}
}

func TestOperations(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		for _, k := range programs.ForOperations() {
			agree(t, k, 701)
		}
	})
}

func TestRandomPrograms(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		for seed := range programs.Seeds(250) {
			agree(t, programs.Random(seed), 3, 277)
		}
	})
}

func TestEqualKernelsShareCodeUntilItIsFreed(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		awaitNoCode(t)
		first, second := mustCompile(t, programs.Random(1)), mustCompile(t, programs.Random(1).Renamed("Other"))
		if other := mustCompile(t, programs.Random(2)); first != second || other == first || MappedBytes.Load() == 0 {
			t.Errorf("kernels at %p, %p and %p, in %d bytes", first, second, other, MappedBytes.Load())
		}
		awaitNoCode(t)
		cache.Range(func(id, _ any) bool {
			t.Error("the cache keeps a key of", len(id.(key).kernel), "bytes")
			return false
		})
	})
}

func awaitNoCode(t *testing.T) {
	for deadline := time.Now().Add(time.Minute); MappedBytes.Load() != 0; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("%d bytes of code stay mapped", MappedBytes.Load())
		}
	}
}
