package cost

// Times in nanoseconds.
const (
	leastPerWorker = 30e3  // less would not repay waking a thread
	longestChunk   = 100e3 // which is how long a cancelled run usually goes on
)

// WorthSharing reports whether work of so many nanoseconds would gain from a second worker.
func WorthSharing(time float64) bool { return time >= 2*leastPerWorker }

// Workers returns how many of the cores are worth using on work that is [WorthSharing].
func Workers(time float64, cores int) int { return int(min(time/leastPerWorker, float64(cores))) }

// TilesPerChunk returns how many tiles a worker should take at a time: few enough for a run to stop soon, and
// for the workers to end together. It is a power of two, so that a chunk of a row is a subtree of its reductions.
func TilesPerChunk(tiles int, tileTime float64, workers int) int {
	const chunksEach = 16
	most := int(longestChunk / (tileTime + 1))
	if workers > 1 {
		most = min(most, tiles/(workers*chunksEach))
	}
	return powerOfTwoUpTo(most)
}

// WorthSharingRows reports whether workers had better take whole long rows than
// share the columns of each. It is given how many workers either way would use.
func WorthSharingRows(rows, overRows, withinRow int) bool {
	const rowsEach = 4 // with fewer, a worker that has one more than the others would keep them waiting
	return overRows > withinRow || overRows > 1 && rows >= rowsEach*overRows
}
