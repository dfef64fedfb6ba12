//go:build !(cgo && linux && amd64)

package peers

import (
	"fmt"

	"github.com/devmath-go/devmath/bench/gokernels"
	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// For returns no peers on this platform.
func For(suite.Kernel, isa.Level, string) []Peer { return nil }

// Chain returns nil on this platform.
func Chain(*workload.Data, isa.Level, string) func(times int) { return nil }

// CompileFused returns [ErrAbsent] on this platform.
func CompileFused(*workload.Workload, isa.Level) ([]Fused, error) {
	return nil, fmt.Errorf("%w: it needs cgo on linux/amd64", ErrAbsent)
}

// CompileGoKernels returns [ErrAbsent] on this platform.
func CompileGoKernels([]*gokernels.Case, isa.Level) ([][]func(times int), error) {
	return nil, fmt.Errorf("%w: it needs cgo on linux/amd64", ErrAbsent)
}
