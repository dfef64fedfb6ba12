package cost

import (
	"cmp"
	"time"
)

// The figures in this file were tuned on an NVIDIA H100.

// These decide only when a GPU is worth measuring beside the CPU.
const (
	GPULaunch  = 10 * time.Microsecond
	GPUCompile = 100 * time.Millisecond
)

// The bounds on one GPU kernel, beyond which a formula is faster as a chain of several.
const (
	// MostGPUOperations is there because the time to compile a kernel grows faster than its length.
	MostGPUOperations = 5000
	// GPUReductionOperations is about the length of a reduction: its trees, and the exchange between threads.
	GPUReductionOperations = 200
	// MostGPUTiers bounds the tiers of reductions, as each starts from the kernel's inputs again.
	MostGPUTiers = 6
)

// The bounds on the elements that one thread has at once.
const (
	MostHeldElements = 32
	// MostHeldBytes leaves room for computing, within the 64 registers that each thread of the largest block has.
	MostHeldBytes = 192
	// MostThreadOperations bounds the code for them all, and so the time to compile.
	MostThreadOperations = 2000
)

// MostJoinedAtOnce bounds the terms that a thread takes through the levels of a reduction side by side.
const MostJoinedAtOnce = 16

// LeastResidentThreads is how many a core should have room for if they reduce, which bounds their registers.
const LeastResidentThreads = 768

// ElementsInFlight returns how many elements a thread should load before it computes, given the bytes that it reads and the
// operations that it makes for each. The longer it works between loads, the more must be under way to keep the memory busy.
// One that reduces must also repay its exchanges with the others.
func ElementsInFlight(bytes, operations int, reduces bool) int {
	const fewOperations, bytesOfNoInput = 10, 8
	enoughBytes := heavyLoadBytes
	if operations < fewOperations && !reduces {
		enoughBytes = lightLoadBytes
	}
	elements := 1
	for elements*cmp.Or(bytes, bytesOfNoInput) < enoughBytes {
		elements *= 2
	}
	return elements
}

const (
	lightLoadBytes = 16
	heavyLoadBytes = 64
)

// Batch returns how many of a thread's elements should share one copy of the rare paths, given the operations of the whole kernel.
// An element that takes a rare path is picked from its batch, so a short batch is faster, and a long one takes less code.
func Batch(elements, operations int) int {
	const shortest, mostOperations = 8, 600
	batch := min(elements, shortest)
	for batch < elements && elements/batch*operations > mostOperations {
		batch *= 2
	}
	return batch
}

// LeastKeptOperations is the least work on an element that repays a register, so that a later tier need not repeat it.
const LeastKeptOperations = 10

// GPUQuotientOperations is about the length of a division or a square root.
const GPUQuotientOperations = 10

// LeastSkippedOperations is the least work on an element that repays a branch around those past the end of a row.
const LeastSkippedOperations = 16

// MostSharedTableBytes bounds the tables that each block copies for itself.
const MostSharedTableBytes = 4096

// LeastTabulatedElements is the fewest that repay each core's copy of a table of all the results of a 16-bit function.
const LeastTabulatedElements = 4 << 20

// WorthTabulating reports whether such a table is faster than so many operations on each element.
func WorthTabulating(elements, operations int) bool {
	const leastOperations = 20
	return elements >= LeastTabulatedElements && operations >= leastOperations
}

// For rows that need no more than a warp:
const (
	ThreadsOnShortRows = 128
	// LeastContiguousBytes is the shortest stretch that the memory moves at full speed.
	LeastContiguousBytes = 64
	// LeastElementsOfRow is the fewest that repay what each thread of a team computes for the whole row.
	LeastElementsOfRow = 4
	MostRowsAtOnce     = 4
)

// The warps of a team.
const (
	// A team has up to WarpsOnRow on a row, but above UsualWarpsOnRow only if its threads are full.
	WarpsOnRow      = 32
	UsualWarpsOnRow = 8
	// WarpsOnSegment is for a segment of a row, and for a row that is not reduced.
	WarpsOnSegment = 8
)

// MostWarpsOnRow returns the largest team for rows that are swept so often, and have so many bytes of input in each column.
func MostWarpsOnRow(sweeps, columns, bytes int) int {
	switch {
	case sweeps == 1: // nothing is gained by holding the row
		return UsualWarpsOnRow
	case columns > MostHeldElements*32*WarpsOnRow && columns*bytes <= 128<<10:
		return WarpsOnRow / 2 // as the cache has room for two rows of each core, one of which loads while the other computes
	}
	return WarpsOnRow
}

// MostPrefetchedBytes bounds what a warp asks for ahead of its loads, so that the cache still has it by then.
const MostPrefetchedBytes = 8 << 10

// LongestSegment bounds what one team reduces of a lone row. A row that is no longer takes one launch.
const LongestSegment = 64 << 10

// WorthTeamPerRow reports whether a team of threads should take each whole row. Otherwise the whole GPU takes one row after another.
func WorthTeamPerRow(rows, columns int) bool {
	// One block takes about as long for LongestSegment elements as the launches of a long row do.
	return rows > 1 && columns/LongestSegment < rows && columns < 1<<30
}

// ReducingSegment returns the elements that a team should reduce of a lone row of some length: so few that all
// the GPU's cores get several segments, and so many that one team can soon finish their partial results.
func ReducingSegment(length int) int {
	const mostSegments = 2048
	segment := 4 << 10
	for segment < LongestSegment && length/segment > mostSegments {
		segment *= 2
	}
	return segment
}

// How Go slices travel, by the bytes of a job.
const (
	// Up to MostDirectBytes, a kernel works on pinned memory itself: copies would cost more than they save.
	MostDirectBytes = 64 << 10
	// Above LeastSplitBytes, a job is worth cutting into pieces whose copies and kernels overlap.
	LeastSplitBytes = 256 << 10
)

// LongestLoneLaunch is the most elements of a run on a stream that is launched without a job. A longer one keeps the device busy while the host makes one.
const LongestLoneLaunch = 1 << 22
