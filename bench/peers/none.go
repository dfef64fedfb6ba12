//go:build !(cgo && linux && amd64)

package peers

import (
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// For returns no peers on this platform.
func For(suite.Kernel, isa.Level, string) []Peer { return nil }

// Chain returns nil on this platform.
func Chain(formula string, args []suite.Slice, rowLength int, level isa.Level, folder string) func(times int) {
	return nil
}
