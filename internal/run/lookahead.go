package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// Most steps touch no array, so memory would idle while they run. Instead, each
// asks for a share of the next tile, which arrives while this one is computed.

// streams reports whether the arrays are too long for the caches near the core.
func (p *plan) streams(m *formula.Memory) bool {
	return m.Elements()*int64(p.streamed) > cost.SecondCache
}

// tileLength returns the elements in a tile. A fused plan has allowed for streams already.
func (p *plan) tileLength(m *formula.Memory) int {
	if p.fusedFor.target == nil && p.streams(m) {
		return cost.StreamingTile(p.tile, p.streamed)
	}
	return p.tile
}

// A lookahead is one of some equal shares of a port's next tile.
type lookahead struct {
	port          *port
	share, shares int
}

// shareLookahead spreads the shares of all the ports evenly over the steps.
func (p *plan) shareLookahead() {
	var ports []*port
	for i := range p.ports {
		if p.ports[i].shape == formula.PerElement && !p.ports[i].position {
			ports = append(ports, &p.ports[i])
		}
	}
	var steps []*step
	for i := 0; i < len(p.steps); i++ {
		if s := &p.steps[i]; s.action == skipFallback {
			i += s.guard.skips
		} else if s.shape == formula.PerElement {
			steps = append(steps, s)
		}
	}
	if !cost.WorthPrefetching(len(steps), len(ports)) {
		return
	}
	shares := len(steps) / len(ports)
	all := shares * len(ports)
	for i := range all {
		steps[int64(i)*int64(len(steps))/int64(all)].ahead = lookahead{ports[i/shares], i % shares, shares}
	}
}

// fetch takes the present tile's start and its number of elements.
func (l *lookahead) fetch(tile unsafe.Pointer, elements int) {
	bytes := elements * l.port.size
	share := bytes/l.shares + 1
	prefetch(uintptr(tile)+uintptr(bytes+l.share*share), share)
}
