// Package user has what the random functions lack. It calls the code that is yet to be generated.
package user

import (
	"time"

	"github.com/devmath-go/devmath/generic"
)

// These names are also those of the generated code's imports and variables.
var expr, math, gensupport, room int

// Twice is in place.
func Twice(x []float32) { scaledSlice(x, x, 2) }

//devmath:kernel uniform=first
func scaled(room, first float32) float32 { return room * first }

//devmath:kernel
func later(t, _ time.Duration) (_ time.Duration, end bool) { return t + time.Second, t < 0 }

// The results of these are the documented ones where Go has none.

//devmath:kernel
func divided(x, y int32) (int32, int32) { return x / y, x % y }

//devmath:kernel
func shifted(x, count int32) (int32, int32) { return x << count, x >> count }

//devmath:kernel
func truncated(x float64) (int32, uint8, int64) { return int32(x), uint8(x), int64(x) }

var primes = [2][3]int32{{2, 3, 5}, {7, 11, 13}}

//devmath:kernel
func prime(row, column int) int32 { return primes[row][column] }

//devmath:kernel
func negated(x float32) float32 { return -x }

// chain has several kernels in assembly, and its first result is ready before the last of those reads x.
//
//devmath:kernel
func chain(x float64) (float64, float64) {
	return generic.Erfc(x), generic.Lgamma(generic.Pow(generic.Tan(x), 2.5)) + x
}

// count takes n rounds, so more than one call of assembly may.
//
//devmath:kernel
func count(n uint32) (sum uint32) {
	for i := range n {
		sum = sum*31 + i
	}
	return sum
}

// harmonic has a loop that is the same for all elements, and that the generated test may draw a huge n for.
//
//devmath:kernel uniform=n
func harmonic(x float64, n int) float64 {
	sum := 0.0
	for i := range n {
		sum += 1 / float64(i+1)
	}
	return x / sum
}

// growth never ends for 1, which is what the unused lanes of a vector would hold.
//
//devmath:kernel
func growth(x float32) (rounds int32) {
	for ; x < 100; rounds++ {
		x *= x
	}
	return rounds
}
