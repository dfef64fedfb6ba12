package formula

import (
	"math"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Fallback is a fold whose result matters only in the rows where a plain sum is not finite: the scaled sum of Mean.
// Computing it always is right, and a GPU's team does so, as it has the elements at hand. Elsewhere it gets
// steps of its own after the plain sum, which are nearly always skipped. So Mean costs what Sum does.
type Fallback struct {
	Fold, Plain *Node
}

// Terms returns the operand of the fold, which nothing else uses.
func (f Fallback) Terms() *Node { return f.Fold.Args[0] }

// Fallbacks returns those whose user is in the graph too, by their folds.
func (g *Graph) Fallbacks() map[*Node]Fallback {
	fallbacks := map[*Node]Fallback{}
	for _, n := range g.Nodes {
		if n.Kind == Apply && n.Instance.Function.Name == "MeanOfSums" && n.Args[1].Kind == Reduce {
			fallbacks[n.Args[1]] = Fallback{Fold: n.Args[1], Plain: n.Args[0]}
		}
	}
	return fallbacks
}

// withoutFallbacks takes the fallbacks out of a tier's reductions.
func withoutFallbacks(tier []*Node, all map[*Node]Fallback) (usual []*Node, fallbacks []Fallback) {
	for _, n := range tier {
		if f, isFallback := all[n]; isFallback {
			fallbacks = append(fallbacks, f)
		} else {
			usual = append(usual, n)
		}
	}
	return usual, fallbacks
}

// A Guard says that a graph serves only a fallback, and may be skipped if every value of a port is finite.
type Guard struct {
	Port int            // the temporary that has the plain sum
	Sum  *defs.Instance // the fold that made it
}

// guardFor returns the guard of a share that keeps some values, or nil if anything but a fallback needs one of them.
func (d *divider) guardFor(s share, kept []*Node) *Guard {
	f := s.fallback
	if f == nil || len(s.outputs) > 0 || slices.ContainsFunc(kept, func(n *Node) bool { return n != f.Fold && n != f.Terms() }) {
		return nil
	}
	return &Guard{Port: d.values[f.Plain.ID].temporary, Sum: f.Plain.Instance}
}

// Needed reports whether a pass must be computed for the row that m has. The guard may be nil.
func (g *Guard) Needed(m *Memory) bool { return g == nil || !m.Cells[g.Port].IsFinite(g.Sum.T.Width()) }

// IsFinite reports whether the float of the given width that the cell holds is finite.
func (c *Cell) IsFinite(w ir.Width) bool {
	if w == ir.W32 {
		return math.Abs(float64(*(*float32)(unsafe.Pointer(c)))) <= math.MaxFloat32
	}
	return math.Abs(*(*float64)(unsafe.Pointer(c))) <= math.MaxFloat64
}
