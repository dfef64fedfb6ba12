package gpu

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/ir/cost"
)

const (
	// warpSize is the number of threads that exchange values without memory. A wavefront of 64 is two such warps.
	warpSize = 32
	// vectorBytes is the most that one instruction loads or stores.
	vectorBytes = 16
	// cacheLine is in bytes.
	cacheLine = 128
	// lineBits is the number of low bits of a column's number that give its place in a line of a reduction.
	lineBits = 4
)

// A layout says which thread takes which columns of a row. All of its numbers are powers of two.
//
// A row belongs to a team: either some lanes of one warp, or the warps of a block, each of which takes one
// span of the row. A warp goes through its span a chunk at a time, and a thread has some vectors of each chunk.
// So each bit of a column's number picks one of these, from the lowest:
//
//	the element in a vector
//	the lane, so that neighbouring lanes touch neighbouring memory
//	the vector
//	the chunk
//	the warp
type layout struct {
	vector  int // elements that one instruction loads
	vectors int // of a thread, in a chunk
	lanes   int // of a team, in one warp
	warps   int // the most in a team
	chunks  int // the most in a span. If it is 1, the row stays in registers.
	rows    int // how many a team takes at once, so that short ones too keep the memory busy
}

func log2(powerOfTwo int) int { return bits.TrailingZeros(uint(powerOfTwo)) }

// ceilPow2 and floorPow2 round to a power of two, which is at least 1.
func ceilPow2(n int) int  { return 1 << bits.Len(uint(max(n, 1)-1)) }
func floorPow2(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// VectorLength returns how many elements a kernel may load at once, if the widest of its arrays has elements of that size.
func VectorLength(size int) int { return vectorBytes / size }

// threadBits returns the bits of a column's number that pick among a thread's
// elements of a chunk, and those that pick its lane. Both are in increasing order.
func (l layout) threadBits() (element, lane []int) {
	vector, lanes := log2(l.vector), log2(l.lanes)
	return append(counted(0, vector), counted(vector+lanes, log2(l.vectors))...), counted(vector, lanes)
}

// counted returns so many numbers, from the first on.
func counted(first, count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}

// deposit moves bit i of n to positions[i].
func deposit(n int, positions []int) (moved int) {
	for i, position := range positions {
		moved |= n >> i & 1 << position
	}
	return moved
}

// offset returns how far one of a thread's vectors in a chunk lies from the first, in columns.
func (l layout) offset(vector int) int { return vector * l.lanes * l.vector }

// chunk returns the number of columns in a chunk.
func (l layout) chunk() int { return l.vector * l.vectors * l.lanes }

// sharesBlock reports whether a team is within a warp, so that a block has several.
func (l layout) sharesBlock() bool { return l.warps == 1 }

// mostThreads returns the size of the largest block.
func (l layout) mostThreads() int {
	if l.sharesBlock() {
		return cost.ThreadsOnShortRows
	}
	return l.warps * warpSize
}

// span returns the columns of each warp, for a row of some length: as few as need no more warps than a team has.
func (l layout) span(length int) int { return max(l.chunk(), ceilPow2(length)/l.warps) }

// A demand is what a kernel needs for each element, on which its layout depends.
type demand struct {
	widest, loaded int  // in bytes: the largest element of any array, and the sum of the inputs'
	live           int  // the bytes that a thread has in registers at once
	operations     int  // on the ordinary path
	sweeps         int  // how many stages go along the row
	reduces        bool // whether it has a reduction
}

// fit returns the longest vector, up to the given one, and the most elements that a thread has room and code for.
func (d demand) fit(vector int) (fitted, most int) {
	live := d.live
	if vector == 1 {
		live *= max(4/max(d.widest, 1), 1) // as narrow elements then share no register
	}
	most = floorPow2(min(cost.MostHeldBytes/max(live, 1), cost.MostThreadOperations/max(d.operations, 1), cost.MostHeldElements))
	return min(vector, VectorLength(max(d.widest, 1)), most), most
}

// enough returns how many elements a thread should load before it computes, to keep the memory busy.
func (d demand) enough() int { return cost.ElementsInFlight(d.loaded, d.operations, d.reduces) }

// segmentLayout is for elements that need not be taken in rows. Each block takes a segment of them, as one chunk for each warp.
func segmentLayout(d demand, vector int) layout {
	vector, most := d.fit(vector)
	return layout{vector: vector, vectors: max(min(d.enough(), most)/vector, 1), lanes: warpSize, warps: Threads / warpSize, chunks: 1, rows: 1}
}

// rowLayout is for rows of up to so many columns, and teams of up to so many warps. Both are powers of two.
func rowLayout(d demand, vector, columns, warps int) layout {
	vector, most := d.fit(min(vector, columns))
	elements := max(min(d.enough(), most), vector)
	l := layout{vector: vector, lanes: warpSize, warps: 1, chunks: 1, rows: 1}
	switch {
	case columns <= elements*warpSize:
		// Neighbouring lanes should touch a stretch of memory together, unless that leaves each too little to do.
		sharing := min(cost.LeastContiguousBytes/(vector*max(d.widest, 1)), columns/max(vector, cost.LeastElementsOfRow))
		l.lanes = min(max(columns/elements, sharing, 1), warpSize)
		l.rows = min(elements/(columns/l.lanes), cost.MostRowsAtOnce)
		elements = columns / l.lanes
	case columns <= most*warpSize*warps && d.reduces:
		// A core that runs several small teams loads for one while it computes for another.
		elements = min(max(elements, columns/(warpSize*cost.UsualWarpsOnRow)), most)
		l.warps = columns / (elements * warpSize)
	case columns <= elements*warpSize*warps:
		l.warps = columns / (elements * warpSize)
	default:
		l.warps, l.chunks = warps, columns/(elements*warpSize*warps)
	}
	l.vectors = elements / vector
	return l
}
