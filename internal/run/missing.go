package run

import (
	"sync/atomic"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/native"
)

// missingValues is the second kernel of a step, for data with NaNs in it. That is a little slower on other data,
// so it is compiled only once the first has lost much time on its general loop, and used only while that goes on.
type missingValues struct {
	kernel   func() *ir.Kernel
	slow     atomic.Int64 // vectors that the first kernel has taken singly
	started  atomic.Bool
	compiled atomic.Pointer[native.Kernel]
}

// A suspicion is for how many more calls one goroutine expects NaNs in a step.
type suspicion uint8

// observe takes how many vectors the usual kernel took singly, in a call that was slower for that.
func (m *missingValues) observe(slow int, t *vector.Target) suspicion {
	if m.compiled.Load() == nil && m.slow.Add(int64(slow)) > cost.SlowVectorsToCompile && !m.started.Swap(true) {
		// If this fails, the usual kernel goes on serving.
		if kernel, err := native.Compile(m.kernel(), t); err == nil {
			m.compiled.Store(kernel)
		}
	}
	if m.compiled.Load() == nil {
		return 0
	}
	return cost.CallsBetweenRetries
}
