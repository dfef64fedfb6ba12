package run

import (
	"sync/atomic"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/native"
)

// A tolerantKernel is the second of a step, for data with NaNs, zeros or masks in it. That is a little slower on other
// data, so it is compiled only once the first has lost much time on its rare paths, and used only while that goes on.
type tolerantKernel struct {
	kernel   func() *ir.Kernel
	slow     atomic.Int64 // vectors that the first kernel has taken down rare paths
	started  atomic.Bool
	compiled atomic.Pointer[native.Kernel]
}

// tolerantKernelOf returns the second kernel of a group, whose first is given.
func (f *fuser) tolerantKernelOf(index int, fusion formula.Fusion, first *ir.Kernel) *ir.Kernel {
	fusion.Name += "tolerant"
	var forms []*ir.Kernel
	for fusion.Tolerance = 1; ; fusion.Tolerance++ {
		k, _ := f.kernelOf(index, fusion)
		if len(forms) > 0 && k.Key() == forms[len(forms)-1].Key() {
			break
		}
		forms = append(forms, k)
	}
	if first.Columns == 0 {
		return forms[0].Tolerating(forms[1:])
	}
	// A kernel on rows has no exit to a further form. It is called as the first is, so it must leave as many partial results.
	if last := forms[len(forms)-1]; f.target.LayOutRows(last).Partials == f.target.LayOutRows(first).Partials {
		return last
	}
	return first
}

// A suspicion is for how many more calls one goroutine expects such values in a step.
type suspicion uint8

// observe takes how many vectors the usual kernel took down rare paths, in a call that was slower for that.
func (k *tolerantKernel) observe(slow int, t *vector.Target) suspicion {
	if k.compiled.Load() == nil && k.slow.Add(int64(slow)) > cost.SlowVectorsToCompile && !k.started.Swap(true) {
		// If this fails, the usual kernel goes on serving.
		if kernel, err := native.Compile(k.kernel(), t); err == nil {
			k.compiled.Store(kernel)
		}
	}
	if k.compiled.Load() == nil {
		return 0
	}
	return cost.CallsBetweenRetries
}
