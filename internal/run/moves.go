package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// The kernels that only move elements.

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// copying returns the kernel that copies elements of the given size.
func copying(size int) kernel.Func {
	return func(at []unsafe.Pointer, n int) { copy(bytesAt(at[0], n*size), bytesAt(at[1], n*size)) }
}

// filling returns the kernel that sets every element to a scalar.
func filling(e ir.Elem) kernel.Func {
	if in := defs.FillFunction.Instance(ir.Variant{T: e}); in != nil {
		return kernel.Fill(in.Name).Func
	}
	size := e.Size()
	return func(at []unsafe.Pointer, n int) { repeat(bytesAt(at[0], n*size), bytesAt(at[1], size)) }
}

// repeat fills dst with copies of pattern.
func repeat(dst, pattern []byte) {
	for done := copy(dst, pattern); done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}
