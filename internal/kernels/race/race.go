//go:build race

// Package race shows the race detector what the assembly kernels read and write.
package race

import (
	"runtime"
	"unsafe"
)

// Enabled reports whether the race detector is on.
const Enabled = true

// Read records a read of count elements. A negative count marks a piece of a call that is already on record.
func Read[T any](p *T, count int) { runtime.RaceReadRange(span(p, count)) }

// Write is [Read] for a write.
func Write[T any](p *T, count int) { runtime.RaceWriteRange(span(p, count)) }

func span[T any](p *T, count int) (unsafe.Pointer, int) {
	return unsafe.Pointer(p), max(count, 0) * int(unsafe.Sizeof(*p))
}
