// Package reduce combines the elements of a slice, in the one order that every back end keeps:
// lines of 16 elements in neighbouring pairs, level by level, and then the columns likewise.
//
// A run of lines whose length is a power of two, and which starts at a multiple of that length,
// is a subtree. So tiles, threads and GPU blocks can each reduce one to a line, and the lines be reduced in turn.
//
// Each reduction is generated from its graph in package formula. The shortest inputs have straight-line Go
// for each length, and those of up to four lines one vector kernel. Longer ones take a pass for each tier
// of folds, in which a kernel folds every group of 8 lines into one, and a [Tree] takes those lines.
package reduce

// The shape of a kernel, as in package ir, which a program that only computes does not link.
const (
	lines   = 8
	columns = 16
	group   = lines * columns
)

// An Operation is a fold. It is a number, since arguments of a func value escape to the heap.
type Operation uint8

// A pass that makes at most so many lines keeps them on the stack, where clearing them costs less than the pool.
const stackLines = 4
