package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
)

// Most steps touch no array, so memory would idle while they run. Instead, each
// asks for a share of the next tile, which arrives while this one is computed.

const (
	secondCache = 1 << 20
	mostAhead   = 24 << 10 // half the first cache
)

// streams reports whether the run's arrays are too long for the caches near the core.
func (r *Run) streams(p *plan) bool { return int64(r.Rows*r.Columns)*int64(p.streamed) > secondCache }

// tileLength is shorter for streams, to leave room for the next tile.
func (r *Run) tileLength(p *plan) int {
	tile := p.tile
	for r.streams(p) && tile > shortestTile && tile*p.streamed > mostAhead {
		tile /= 2
	}
	return tile
}

// A lookahead is one of some equal shares of an array's next tile.
type lookahead struct {
	array         *array
	share, shares int
}

func (p *plan) shareLookahead() {
	var arrays []*array
	for i, a := range p.arrays {
		if a.Shape == formula.PerElement {
			arrays = append(arrays, &p.arrays[i])
		}
	}
	var steps []*step
	for i, s := range p.steps {
		if s.shape == formula.PerElement {
			steps = append(steps, &p.steps[i])
		}
	}
	// With fewer steps, memory is the limit anyway.
	if len(arrays) == 0 || len(steps) < 2*len(arrays) {
		return
	}
	shares := len(steps) / len(arrays)
	for i := range shares * len(arrays) {
		steps[i*len(steps)/(shares*len(arrays))].ahead = lookahead{arrays[i/shares], i % shares, shares}
	}
}

// fetch takes the current tile's start and its number of elements.
func (l *lookahead) fetch(tile unsafe.Pointer, elements int) {
	bytes := elements * l.array.size
	share := bytes/l.shares + 1
	prefetch(uintptr(tile)+uintptr(bytes+l.share*share), share)
}
