package cost

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/ir"
)

// The bytes in the caches of a recent core.
const (
	FirstCache  = 64 << 10
	SecondCache = 1 << 20
)

// The nanoseconds that a step of a formula takes for each row, beside its arithmetic.
const (
	CallPerRow = 5
	FoldPerRow = 5
)

// perByteAndOperation is the nanoseconds that an operation on vectors takes, for each byte of them.
const perByteAndOperation = 0.001

// TiledNanoseconds estimates the time that a kernel of the catalog takes for one
// ordinary element in the cache. Its type has the given width.
func TiledNanoseconds(k *ir.Kernel, w ir.Width) float64 {
	return float64(len(k.Ordinary().Live())*w.Bytes()) * perByteAndOperation
}

// MemoryNanoseconds estimates the time that one core takes to read or write so many bytes of arrays.
func MemoryNanoseconds(bytes int) float64 {
	const bytesPerNanosecond = 20
	return float64(bytes) / bytesPerNanosecond
}

const (
	shortestTile, longestTile = 256, 4096
	arraysPerStep             = 2 // that a step may touch beside the temporaries
)

// Tile returns how many elements, a power of two, a formula should take from one kernel of the catalog to
// the next. Its temporaries then stay in the first cache, and in the second the outputs that wait
// for the last read of an input. No element is larger than size.
func Tile(temporaries, waiting, size int) int {
	elements := min(FirstCache/(temporaries+arraysPerStep), SecondCache/(waiting+1)) / size
	return min(max(powerOfTwoUpTo(elements), shortestTile), longestTile)
}

// GatherTile is the longest tile of a tiled plan that reads a table, where every entry may miss the caches.
const GatherTile = longestTile

// powerOfTwoUpTo returns the greatest that is at most n, or 1 if there is none.
func powerOfTwoUpTo(n int) int { return 1 << bits.Len(uint(n/2)) }

// StreamingTile shortens a tile whose arrays, of so many bytes for each
// element, come from far. That leaves room in the first cache for the next tile.
func StreamingTile(tile, bytes int) int {
	const mostAhead = 24 << 10 // bytes
	for tile > shortestTile && tile*bytes > mostAhead {
		tile /= 2
	}
	return tile
}

// LongestWholeRow returns the most columns that a formula with reductions should take as one tile, given
// its buffers and the size of their elements. To spare the row its passes, these may fill half the second cache.
func LongestWholeRow(buffers, size int) int {
	return SecondCache / 2 / (size * (buffers + arraysPerStep))
}

// ShortestRowInPlace is the columns from which a row of a matrix with a stride is a tile
// by itself. Shorter rows are not worth a call of each kernel, so many are taken together.
const ShortestRowInPlace = 256

// LongestKnownStride is the most bytes from row to row that a kernel is compiled for. With RowsAhead, it keeps offsets below 2**24.
const LongestKnownStride = 64 << 10

// RowsAhead turns the distance of a prefetch into rows of so many bytes, for a matrix with a stride.
func RowsAhead(distance, row int) int { return min((distance+row-1)/row, 128) }

// WorthPrefetching reports whether the steps of a formula should ask for the next
// tile of its arrays. With few steps for each array, memory is the limit anyway.
func WorthPrefetching(steps, arrays int) bool { return arrays > 0 && steps >= 2*arrays }

// WorthOwnKernel reports whether a function that could call other kernels on
// tiles has so few operations that passing the tiles would be much of its time.
func WorthOwnKernel(k *ir.Kernel) bool {
	const ordinary, withRarePaths = 18, 36
	return len(k.Ordinary().Live()) <= ordinary && len(k.Live()) <= withRarePaths
}

// WorthFusing reports whether a float32 kernel is so fast on AVX-512 that tiles would add much to its
// 16-bit forms. Such a kernel also beats a table of their results.
func WorthFusing(k *ir.Kernel) bool { return len(k.Ordinary().Live()) <= 52 }

// TilesBeatTable reports whether it beats that even in tiles on AVX2, if they need no check for ties.
func TilesBeatTable(k *ir.Kernel) bool { return len(k.Ordinary().Live()) <= 30 }
