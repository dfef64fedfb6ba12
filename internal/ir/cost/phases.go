package cost

import "math/bits"

// What phases must spare one core, in nanoseconds, to be worth their calls on the CPU, and their launches on a GPU.
const (
	PhaseNanoseconds    = 500
	GPUPhaseNanoseconds = 10e6
)

// MostBoundPhases bounds those that Bind compiles at once.
const MostBoundPhases = 16

// SparedByPhases estimates the nanoseconds that are saved by computing some
// steps for one row, and not for each. They take so long for an element.
func SparedByPhases(steps float64, rows, columns int) float64 {
	const bytes = 8 // that a value is stored and loaded in
	return float64(columns) * (steps*float64(rows-1) - MemoryNanoseconds(bytes))
}

// The terms of a sum of columns that are computed at a time. On the CPU, a few such tiles fit the second cache.
const (
	SummedTile    = 16 << 10
	GPUSummedTile = 4 << 20
)

// SummedRows returns the rows in a tile of about so many terms: a power of two, and no more than hold all the rows.
func SummedRows(terms, rows, columns int) int {
	all := 1 << bits.Len(uint(max(rows, 1)-1))
	if columns == 0 {
		return all
	}
	return min(powerOfTwoUpTo(terms/columns), all)
}

// Branches returns into how many parts, a power of two, a sum of columns is cut for so many workers to end together.
func Branches(workers int) int {
	if workers == 1 {
		return 1
	}
	return powerOfTwoUpTo(4 * workers)
}
