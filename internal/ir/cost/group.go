package cost

import "github.com/devmath-go/devmath/internal/ir"

// A Group is the weight of some steps of a formula, which one kernel might compute.
type Group struct {
	// Operations counts those on the ordinary path, and Size all of them.
	Operations, Size int
	// Costly says that a step has a rare path.
	Costly bool
}

// Fold is the weight of a reduction.
var Fold = Group{Operations: 2, Size: 2}

// Scan is the weight of running sums.
var Scan = Group{Operations: 12, Size: 12}

// ScannedVectors is the most vectors in a row whose running sums get native code. Beyond that, a call for each row costs little.
const ScannedVectors = 48

// GroupOf returns the weight of one step, which is inlined without its loads and stores.
func GroupOf(k *ir.Kernel) Group {
	accesses := len(k.Params)
	return Group{Operations: Operations(k.Ordinary()) - accesses, Size: Operations(k) - accesses, Costly: k.Has(ir.OpRare)}
}

// With returns the weight of both groups together.
func (g Group) With(other Group) Group {
	return Group{g.Operations + other.Operations, g.Size + other.Size, g.Costly || other.Costly}
}

// Takes reports whether a group had better take another step than pass its values to a new kernel.
// A block of a longer one would interleave too few vectors, and its stages would be too long.
func (g Group) Takes(next Group) bool {
	const withCostly, withCheap = 48, 128
	if g.Costly && next.Costly {
		return g.Operations+next.Operations <= withCostly
	}
	return g.Operations+next.Operations <= withCheap
}

// Trivial reports whether a step costs less to compute again than to store, if that takes at most TrivialDepth such steps.
// Two of its operations make a NaN canonical, and are usually dropped.
func (g Group) Trivial() bool { return g.Size <= 3 }

// TrivialDepth allows for a conversion and one step of arithmetic.
const TrivialDepth = 2

// WorthFlattening reports whether the rare paths of a kernel are so short that, within a formula, it had better always take them.
func WorthFlattening(k *ir.Kernel) bool {
	const few = 6
	return k.Has(ir.OpRare) && !k.Has(ir.OpLoop) && Operations(k.Flatten()) <= Operations(k.Ordinary())+few
}

// CompileNanoseconds estimates the time that it takes to make native code for steps of this weight.
func (g Group) CompileNanoseconds() float64 {
	const fixed, perOperation = 150e3, 20e3
	return fixed + perOperation*float64(g.Size)
}
