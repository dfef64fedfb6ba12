package cost

// MostLoopOperations is how many one call of the assembly for a user's function may take a LoopPiece through.
// That is a few milliseconds, if all its elements make so many rounds, and lets a short loop make tens of thousands.
const MostLoopOperations = 1 << 20

// LongestUserPiece returns the most elements for one call of such assembly, given the kernels that it takes them through.
func LongestUserPiece(groups int, loops bool) int {
	const withTemporaries, alone = 256, 8192 // as temporaries are on the stack, and cleared at each call of the slice function
	switch {
	case loops:
		return LoopPiece
	case groups > 1:
		return withTemporaries
	}
	return alone
}
