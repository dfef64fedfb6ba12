package suite

import (
	"slices"

	"github.com/devmath-go/devmath/num"
)

// A scalar argument is a slice too. It has one element, or one for each case.

// scalarRun is how many drawn cases in a row share a scalar: enough for a block of vectors and a tail.
const scalarRun = 75

// RunEnd returns the end of the run of cases, from the given one on, in which none of the scalars changes.
func RunEnd(scalars []Slice, first int) int {
	for i := first; i < scalars[0].Len(); i++ {
		for _, s := range scalars {
			if s.part(i) != s.part(first) {
				return i
			}
		}
	}
	return scalars[0].Len()
}

// withScalars calls f once for each run of elements that share their scalars. Their values are at the index first.
func withScalars[T num.Real](f func(dst, x []T, scalars []Slice, first, times int)) func([]Slice, int) {
	return func(a []Slice, times int) {
		dst, x, cases := View[T](a[0]), View[T](a[1]), len(View[T](a[2]))
		if cases == 1 { // as in a benchmark, which must not pay for the search
			f(dst, x, a[2:], 0, times)
			return
		}
		for i, j := 0, 0; i < cases; i = j {
			if j = RunEnd(a[2:], i); j-i == cases { // the slices stay uncut, as a test may have made their lengths differ
				f(dst, x, a[2:], 0, times)
			} else {
				f(dst[i:j], x[i:j], a[2:], i, times)
			}
		}
	}
}

// HoldScalars repeats the first scalar of each run of the given length, so that the run is one call.
func (k Kernel) HoldScalars(args []Slice, run int) {
	for _, s := range args[len(k.Slices()):] {
		size := s.Elem.Size()
		for held := range slices.Chunk(s.Bytes, run*size) {
			for done := size; done < len(held); done *= 2 {
				copy(held[done:], held[:done])
			}
		}
	}
}
