// Package reduce combines the elements of a slice, in the one order that every back end keeps:
// rows of 16 elements in neighbouring pairs, level by level, and then the columns likewise.
//
// A run of rows whose length is a power of two, and which starts at a multiple of that length,
// is a subtree. So tiles, threads and GPU blocks can each reduce one to a row, and the rows be reduced in turn.
package reduce

import (
	"math"
	"unsafe"

	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

// The shape of a kernel, as in package ir, which a program that only computes does not link.
const (
	rows    = 8
	columns = 16
	group   = rows * columns
)

// An Operation is a reduction. It is a number, since arguments of a func value escape to the heap.
type Operation uint8

// Of reduces x.
func Of[T num.Float](op Operation, x []T) T {
	if len(x) <= group {
		var rest [group]T
		return finish(op, rest[:copy(rest[:], x)])
	}
	w := borrow()
	defer w.release()
	return Start[T](&w.trees[0], op).Of(x)
}

// finish reduces the few rows in x, and overwrites them. It needs room for whole groups.
func finish[T num.Float](op Operation, x []T) T {
	if len(x) == 0 {
		return canonical(T(constants[op].empty))
	}
	return canonical(foldColumns(op, toRow(op, x)))
}

func canonical[T num.Float](x T) T {
	if x != x {
		return T(math.Float64frombits(0x7FF8 << 48))
	}
	return x
}

// toRow is finish, short of the columns.
func toRow[T num.Float](op Operation, x []T) []T {
	for len(x) > columns {
		x = padded(op, x, group)
		foldRows(op, x[:len(x)/rows], x)
		x = x[:len(x)/rows]
	}
	return padded(op, x, columns)
}

// padded extends x with the identity to a multiple of unit, which is a power of two.
func padded[T num.Float](op Operation, x []T, unit int) []T {
	whole := x[:(len(x)+unit-1)&-unit]
	switch {
	case len(whole) == len(x):
	case unsafe.Sizeof(x[0]) == 4:
		copy(operand.As[float32](whole[len(x):]), identities32[op][:])
	default:
		copy(operand.As[float64](whole[len(x):]), identities64[op][:])
	}
	return whole
}

var identities32, identities64 = identities[float32](), identities[float64]()

func identities[T num.Float]() (groups [len(constants)][group]T) {
	for op := range groups {
		for i := range group {
			groups[op][i] = T(constants[op].identity)
		}
	}
	return groups
}
