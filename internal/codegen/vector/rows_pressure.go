package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A kernel on rows is straight code, with no search for a block that fits the registers. But one with
// several folds, or with float64 values on float32 data, would spill most of its values. These rules prevent that.

// unitsSideBySide returns how many units a batch has. Each needs registers for the values that are alive together.
func (t *Target) unitsSideBySide(k *ir.Kernel) int {
	units := mostInterleaved
	if slices.ContainsFunc(k.Slices(), func(p ir.Param) bool { return p.Elem.Parts() == 2 }) {
		units /= 2 // as a complex number takes two
	}
	if t.vectorsInLines(k) == 0 {
		return units
	}
	for alive := t.vectorsAlive(k); units > 1 && units*alive > t.Vectors; {
		units /= 2
	}
	return units
}

// linesTogether returns how many neighbouring lines a fold combines at once. Four are cheaper than two pairs for some folds, but must wait in registers.
func (t *Target) linesTogether(k *ir.Kernel) int {
	if 3*t.vectorsInLines(k) > t.Vectors/2 {
		return 2
	}
	return 4
}

// vectorsInLines returns how many hold one line of each of a kernel's folds.
func (t *Target) vectorsInLines(k *ir.Kernel) (vectors int) {
	for _, store := range k.Stores {
		if k.Params[store.Param].Fold != nil {
			vectors += ir.FoldColumns / t.Lanes(store.Width)
		}
	}
	return vectors
}

// vectorsAlive returns the most that the values of one unit take at a time. Constants and scalars, which all units share, do not count.
func (t *Target) vectorsAlive(k *ir.Kernel) int {
	live, lanes := k.Live(), t.narrowestLanes(k)
	usesLeft, changes := k.Graph.Users(live), make([]int, len(live))
	vectorsOf := func(n *ir.Node) int {
		shared := n.Op == ir.OpConst || n.Op == ir.OpLoad && (k.Params[n.Param].Scalar || k.Params[n.Param].Extent == ir.EachRow)
		if shared || n.Kind == ir.KindNone || t.inMask(n) {
			return 0
		}
		return lanes / t.Lanes(n.Width)
	}
	for i, n := range live {
		changes[i] = vectorsOf(n)
		for _, a := range n.Args {
			if usesLeft[a.ID]--; usesLeft[a.ID] == 0 {
				changes[i] -= vectorsOf(a)
			}
		}
	}
	return highestSum(changes)
}
