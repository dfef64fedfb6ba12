package suite

import "github.com/devmath-go/devmath/num"

// A scalar argument is a slice too. It has one element, or one for each case.

// scalarRun is how many drawn cases in a row share a scalar: enough for a block of vectors and a tail.
const scalarRun = 75

// Runs yields the start and end of each run of equal elements.
func (s Slice) Runs(yield func(i, j int) bool) {
	for i, j := 0, 0; len(s.Bytes) > 0 && i < s.Len(); i = j {
		for j < s.Len() && s.part(j) == s.part(i) {
			j++
		}
		if !yield(i, j) {
			return
		}
	}
}

// withScalar calls f once for each run of elements that share the scalar.
func withScalar[T num.Real](f func(dst, x []T, c T)) func([]Slice, int) {
	return func(a []Slice, times int) {
		dst, x, c := View[T](a[0]), View[T](a[1]), View[T](a[2])
		if len(c) == 1 { // as in a benchmark, which alone repeats, and must not pay for the search
			for range times {
				f(dst, x, c[0])
			}
			return
		}
		for i, j := range a[2].Runs {
			if j-i == len(c) {
				f(dst, x, c[0])
			} else {
				f(dst[i:j], x[i:j], c[i])
			}
		}
	}
}

// HoldScalars repeats the first scalar of each run of the given length, so that the run is one call.
func (k Kernel) HoldScalars(args []Slice, run int) {
	for _, s := range args[len(k.Slices()):] {
		for i := range s.Len() {
			s.setPart(i, s.part(i-i%run))
		}
	}
}
