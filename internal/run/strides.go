package run

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// The rows of a matrix with a stride are taken in one of three ways. A long row is a tile by itself. Shorter
// ones are taken where they lie by native kernels that are compiled for the stride. Failing that, they have a stand-in.

// strides says which arrays a variant is compiled for: those of some ports, which share one stride.
type strides struct {
	ports uint64 // a bit for each
	gap   int    // the elements between two rows
}

func (s strides) has(port int) bool { return s.ports>>port&1 != 0 }

// knownStrides returns those that kernels for the run had better know: the first, and all that equal it.
func (r *Run) knownStrides(t *vector.Target) (s strides) {
	if !r.Strided || t == nil || r.Rows == 1 || r.Columns < t.Lanes(ir.W32) || r.Columns >= cost.ShortestRowInPlace {
		return s
	}
	for port := range r.Arrays[:min(len(r.Arrays), 64)] {
		a := &r.Arrays[port]
		if gap := a.Stride - r.Columns; gap > 0 && a.Stride <= cost.LongestKnownStride/a.Size && (s.gap == 0 || s.gap == gap) {
			s.ports, s.gap = s.ports|1<<port, gap
		}
	}
	return s
}

// findPortsInPlace keeps those of the variant's ports whose groups can all be kernels on rows, and makes them that.
func (f *fuser) findPortsInPlace() {
	f.inPlace = f.strides
	for i, g := range f.groups {
		// A costly function needs its block loop more than it needs to save a copy.
		canBeOnRows := !g.HasLoop() && !g.Sequence && !f.isLoneScan(g) && (g.AlongRows || !g.Weight().Costly)
		for _, port := range g.Used() {
			// An earlier output may have to wait in a spare slot, which has no gaps.
			if !canBeOnRows || g.Ports[port].Output && i < len(f.groups)-1 {
				f.inPlace.ports &^= 1 << port
			}
		}
	}
	for i := range f.groups {
		g := &f.groups[i]
		g.AlongRows = g.AlongRows || slices.ContainsFunc(g.Used(), f.inPlace.has)
	}
}

// needsStandIn reports whether a port is a matrix whose rows the plan cannot take where they lie.
func (p *plan) needsStandIn(port *port, m *formula.Memory) bool {
	return port.shape == formula.PerElement && m.Arrays[port.index].Stride != 0 && !p.inPlace.has(port.index)
}
