// Package tiled computes the functions that have no CPU kernels of their own, 16-bit ones above all.
// Each calls other kernels in turn on a tile that stays in the first cache. A 16-bit function
// may have a fused kernel for AVX-512 too, and one of one argument comes to look its results up.
package tiled

import (
	"bytes"
	"sync"
	"unsafe"
)

// length is the number of elements in a tile.
const length = 1024

// A workspace has room for the tiles of any function. It is pooled, as clearing it costs more than a short call.
type workspace struct {
	memory [6*8*length + 64]byte
	used   uintptr
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace {
	const line = 64
	w := workspaces.Get().(*workspace)
	w.used = -uintptr(unsafe.Pointer(&w.memory)) % line
	return w
}

func (w *workspace) release() { workspaces.Put(w) }

// tile returns the start of room for a tile of type T.
func tile[T any](w *workspace) *T {
	start := w.used
	w.used += unsafe.Sizeof(*new([length]T))
	return (*T)(unsafe.Pointer(&w.memory[start:w.used][0]))
}

// nextTrue returns the first index from i on at which one of so many flags is true, or else count.
func nextTrue(flags *bool, i, count int) int {
	if found := bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(flags)), count)[i:], 1); found >= 0 {
		return i + found
	}
	return count
}
