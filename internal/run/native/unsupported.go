//go:build purego || android || !((linux && (amd64 || arm64)) || (windows && amd64))

package native

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// Other systems get no native code. Some, such as macOS with its hardened runtime, may
// kill a process that runs pages of its own making, and a program cannot ask beforehand.
// As there is no target, nothing calls the functions after the first.

func targetOf(isa.Level) *vector.Target { return nil }

func assemble(*ir.Kernel, *vector.Target) (image, error) { return image{}, ErrUnavailable }
func mapExecutable([]byte) ([]byte, error)               { return nil, ErrUnavailable }
func isRefusal(error) bool                               { return false }
func unmap([]byte)                                       {}
func call(uintptr, *uint64)                              {}
