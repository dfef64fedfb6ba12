package reduce

import (
	"math"
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

// A search finds the first index that holds MaxOf or MinOf some elements, which come a piece at a time.
//
// It reads them only once, as the fold does, but keeps the lines of every level. The lines then show the way
// back down: the first line that has the extreme stands for the first group that has it, and in the same columns.
type search[T num.Float] struct {
	op      Operation
	extreme T   // of the pieces so far
	index   int // of that, or -1 while it is NaN
}

const (
	// searchPiece is the most elements of a piece. Its lines at all levels fit a tile of terms.
	searchPiece = 64 * group
	// longestScan is the most elements that are compared one by one.
	longestScan = 2 * columns
)

func newSearch[T num.Float](op Operation) search[T] {
	return search[T]{op: op, extreme: T(math.NaN()), index: -1}
}

// firstIndex returns the first index that holds the result of op, or -1 if that is NaN.
func firstIndex[T num.Float](op Operation, x []T) int {
	s := newSearch[T](op)
	if len(x) <= longestScan {
		return s.improve(x, nil)
	}
	if len(x) <= lines*group { // for which clearing room on the stack costs less than the pool
		var room [group + columns]T
		return s.improve(x, room[:])
	}
	work := borrow()
	room := unsafe.Slice(terms[T](work, 0), termsLength)
	for start := 0; start < len(x); start += searchPiece {
		s.add(start, x[start:min(start+searchPiece, len(x))], room)
	}
	work.release()
	return s.index
}

// add takes the piece that starts at the given index. It needs room for the piece's lines at all levels.
func (s *search[T]) add(start int, piece, room []T) {
	if at := s.improve(piece, room); at >= 0 {
		s.index = start + at
	}
}

// improve takes the extreme of x if that beats the one so far, and returns its first index in x. Otherwise it returns -1.
func (s *search[T]) improve(x, room []T) int {
	if len(x) <= longestScan {
		extreme := Of(s.op, x)
		if s.index >= 0 && same(Of(s.op, []T{s.extreme, extreme}), s.extreme) {
			return -1
		}
		s.extreme = extreme
		return s.scan(x, 0, 1)
	}
	folded := foldLines(s.op, room, x)
	at := s.improve(folded, room[len(folded):])
	if at < 0 {
		return -1
	}
	// The first column that has the extreme may have it lower down than a later column does.
	line, first := at/columns, len(x)
	for ; at < (line+1)*columns; at++ {
		if !same(folded[at], s.extreme) {
			continue
		}
		if found := s.scan(x[:first], line*group+at%columns, columns); found >= 0 {
			first = found
		}
	}
	return first
}

// scan returns the first index of the extreme among start, start+stride and so on, or -1.
func (s *search[T]) scan(x []T, start, stride int) int {
	for i, extreme := start, s.extreme; i < len(x); i += stride {
		if same(x[i], extreme) {
			return i
		}
	}
	return -1
}

// same is ==, but for telling the two zeros apart.
func same[T num.Float](a, b T) bool {
	return a == b && math.Signbit(float64(a)) == math.Signbit(float64(b))
}
