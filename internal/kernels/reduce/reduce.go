// Package reduce combines the elements of a slice, in the one order that every back end keeps:
// lines of 16 elements in neighbouring pairs, level by level, and then the columns likewise.
//
// A run of lines whose length is a power of two, and which starts at a multiple of that length,
// is a subtree. So tiles, threads and GPU blocks can each reduce one to a line, and the lines be reduced in turn.
//
// Each reduction is generated from its graph in package formula. The shortest inputs have straight-line Go
// for each length, and those of up to four lines one vector kernel. Longer ones take a pass for each tier
// of folds, in which a kernel folds every group of 8 lines into one, and a [Tree] takes those lines.
//
// The 16-bit reductions, Mean and LogSumExp have no such kernels. They compute their terms a tile at a time
// with the kernels of other functions, and give each tile to a Tree. ArgMax and ArgMin are a search among the lines.
package reduce

import (
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

// Element is the types that have folds.
type Element interface{ num.Float | num.Integer }

// is reports whether T has the underlying type U. The compiler finds the
// answer, so a program links only the folds of the types that it reduces.
func is[T, U Element]() bool {
	return unsafe.Sizeof(T(0)) == unsafe.Sizeof(U(0)) && (T(1)/2 == 0) == (U(1)/2 == 0) && (T(0)-1 < 0) == (U(0)-1 < 0)
}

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
