// Package reduce combines the elements of a slice, in the one order that every back end keeps:
// rows of 16 elements in neighbouring pairs, level by level, and then the columns likewise.
package reduce

import (
	"math"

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
	if len(x) == 0 {
		return T(constants[op].empty)
	}
	var row [columns]T
	toRow(op, row[:], x)
	if result := foldColumns(op, row[:]); result == result {
		return result
	}
	return T(math.Float64frombits(0x7FF8 << 48))
}

// toRow reduces x to one row. A run of rows whose length is a power of two, and
// which starts at a multiple of that length, is a subtree: so it can be reduced apart.
func toRow[T num.Float](op Operation, row, x []T) {
	const direct = group * rows * rows
	switch {
	case len(x) == group:
		foldRows(op, row, x)
		return
	case group < len(x) && len(x) <= direct:
		throughRows(op, row, x)
		return
	}
	var parts [group]T
	used := 0
	if len(x) < group {
		used = copy(parts[:], x)
	} else {
		size := direct
		for size < (len(x)+rows-1)/rows {
			size *= rows
		}
		for ; len(x) > 0; x, used = x[min(size, len(x)):], used+columns {
			toRow(op, parts[used:used+columns], x[:min(size, len(x))])
		}
	}
	for identity := T(constants[op].identity); used < group; used++ {
		parts[used] = identity
	}
	foldRows(op, row, parts[:])
}

// throughRows reduces each group of x to a row, and then those rows.
func throughRows[T num.Float](op Operation, row, x []T) {
	var parts [group * rows]T
	used := len(x) / group * columns
	foldRows(op, parts[:used], x[:used*rows])
	if rest := x[used*rows:]; len(rest) > 0 {
		toRow(op, parts[used:used+columns], rest)
		used += columns
	}
	toRow(op, row, parts[:used])
}
