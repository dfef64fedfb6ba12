package cost

import "github.com/devmath-go/devmath/internal/ir"

// The figures in this file are for the loops that a formula has. Nobody knows beforehand how many rounds those take.

const (
	// LoopTile is the most elements that go round a loop together. It is short, so
	// that their state stays in the first cache, and that few elements keep many cores busy.
	LoopTile = 1024
	// LoopPiece is the most that go to one call of a native loop. It is a whole number of any machine's blocks.
	LoopPiece = 192
	// WidestBlock is the most that go round together in such a call.
	WidestBlock = 64
)

// Round is the weight of counting a round, and of testing whether another follows.
var Round = Group{Operations: 3, Size: 3}

// ExpectedRounds guesses how many rounds an element takes in a loop with the given limit.
func ExpectedRounds(limit int) float64 { return float64(min(limit, 64)) }

// FirstStint is how many rounds a native loop makes before it looks which elements are done.
const FirstStint = 24

// NextStint returns how many it makes before the next look. The elements that are left tend to need many.
func NextStint(last int) int { return 8 * last }

// WorthRetiring reports whether taking the elements that are done from among so many would pay, if it spared so many rounds of one element.
func WorthRetiring(round Group, spared float64, elements int) bool {
	const perElement = 1.5 // nanoseconds
	return spared*Nanoseconds(round, 4) > perElement*float64(elements)
}

// WorthOneLoop reports whether a native kernel had better make many rounds of a loop, with its state in
// registers. The round of a longer one is cut into groups, like any formula, and its state stays in memory.
func WorthOneLoop(round Group) bool { return round.Operations <= 160 }

// WorthRepeating reports whether the condition of a loop is so short that a kernel may compute it once more.
func WorthRepeating(condition Group) bool { return condition.Size <= 32 }

// UninterruptedRounds returns how many rounds a kernel that is one loop may make in a call on a LoopPiece.
// The state stays in registers, so its worst time needs less of a margin than that of other kernels.
func UninterruptedRounds(k *ir.Kernel) int {
	round := WorstOf(k).Vector / mostRounds
	return max(1, int(2*LongestUninterrupted/(LoopPiece*round)))
}

// WorthWatching reports whether a run on a GPU, on so many elements that each may take so
// many operations, could go on for long enough that its loops should look at the context.
func WorthWatching(elements, operations float64) bool {
	const leastElements = 1 << 20 // fewer take no less time
	return max(elements, leastElements)*operations > 2e10
}

const (
	// OperationsBetweenLooks is about how many a thread of such a run makes before it asks the host whether to go on.
	OperationsBetweenLooks = 1 << 16
	// LongestWatchedPiece is the most elements of one of its launches. Each must get as far as its first look.
	LongestWatchedPiece = 4 << 20
)
