//go:build ((amd64 && !openbsd) || arm64) && !purego

package dispatch

import (
	"math"
	"unsafe"

	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// pieces steps through a long call. The runtime cannot interrupt assembly, so a kernel's function
// calls itself for each piece, and can be preempted on entry. The length of a piece is set for each
// kernel, so that even its slowest inputs take well under a millisecond.
type pieces struct {
	start, count int // of this piece; the count has the form that package asm takes
	end, total   int
	length       int // of a whole piece
	// The first piece is so much shorter that the others start on a cache line of the output.
	early   int
	streams bool
}

// cut returns the pieces of a call. Its output streams if it may, and is too long for any cache to keep.
func cut[T any](count, length int, dst *T, mayStream bool) pieces {
	const line = 64
	size, past := int(unsafe.Sizeof(*dst)), int(uintptr(unsafe.Pointer(dst))%line)
	return pieces{total: count, length: length, early: past / size, streams: mayStream && past%size == 0 && isa.Streams(count*size)}
}

func (p *pieces) next() bool {
	if p.end == p.total {
		if p.streams {
			isa.Fence()
		}
		return false
	}
	p.start, p.end = p.end, min(p.end+p.length-p.early, p.total)
	p.count, p.early = p.end-p.start, 0
	if p.streams && p.start > 0 {
		p.count |= math.MinInt
	}
	return true
}
