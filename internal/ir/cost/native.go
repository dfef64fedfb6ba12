package cost

// When native code is made for a formula, and for what.
const (
	// BoundNanoseconds is the time that a call is taken to run for, once it has been bound.
	BoundNanoseconds = 1e9
	// LongestKnownRow is the most columns that a kernel is compiled for. A longer row does not stay in the cache anyway.
	LongestKnownRow = 64 << 10
	// ShortestGeneralRow is the fewest for which a call for each row is cheap enough, in kernels that serve any length.
	ShortestGeneralRow = 128
	// GeneralShare is how much of a run's time counts towards those kernels, if it could have its own.
	GeneralShare = 0.25
	// NanosecondsPerCall is what a step takes on however few elements.
	NanosecondsPerCall = 15
	// LeastEntered is the nanoseconds of runs that are worth the lock on the accounts.
	LeastEntered = 10e3
)

// WorthCompiling reports whether runs have spent enough to pay for native code, which saves about half their time.
func WorthCompiling(spent, compiling float64) bool { return spent >= 2*compiling }

// When a kernel gets a second form, for data with NaNs, zeros or masks in it.
const (
	// SlowVectorsToCompile is how many vectors must have taken the general loop, or rare paths on rows, before: about a millisecond's worth.
	SlowVectorsToCompile = 50_000
	// CallsBetweenRetries is how long the second form serves, before the first is tried again.
	CallsBetweenRetries = 127
)

// ManySlowVectors reports whether so many of a call's vectors took the general loop that it was slower for that.
// The last few of any call take it.
func ManySlowVectors(slow, lanes, elements int) bool { return (slow-4)*lanes > elements/16 }

// Nanoseconds estimates the time that steps take for one element of the given size, on a fast core.
func Nanoseconds(g Group, size int) float64 {
	return float64(g.Operations*max(size, 4)) * perByteAndOperation
}

// FusedTile returns how many elements, a power of two, the groups of a formula should take at a time,
// given the bytes of temporaries and of arrays for each, and whether the arrays come from far.
// The temporaries, and the arrays that one group after another reads, then stay in the first cache.
func FusedTile(groups, temporaries, arrays int, streaming bool) int {
	const longest = 2 * longestTile
	if groups == 1 {
		return longest
	}
	if streaming {
		arrays *= 2 // the next tile is on its way
	}
	return min(max(powerOfTwoUpTo(FirstCache/max(temporaries+arrays, 1)), shortestTile), longest)
}

// FusedPrefetchDistance returns how many bytes ahead a group should ask for an array, of which a tile has so many.
// One of several groups fetches the next tile, for whichever needs it first.
func FusedPrefetchDistance(groups, tile int) int {
	if groups == 1 {
		return nearAhead
	}
	return tile
}
