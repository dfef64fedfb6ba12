package inputs

import (
	"math"
	"math/rand/v2"
)

// These are the building blocks of the generators.

func uniform(r *rand.Rand, lo, hi float64) float64 { return lo + (hi-lo)*r.Float64() }

func oneOf(r *rand.Rand, values ...float64) float64 { return values[r.IntN(len(values))] }

func either(r *rand.Rand, cases ...[]float64) []float64 { return cases[r.IntN(len(cases))] }

func eitherSign(r *rand.Rand, x float64) float64 { return x * oneOf(r, -1, 1) }

// magnitude returns a positive number whose base-2 logarithm is uniform in [lo, hi).
func magnitude(r *rand.Rand, lo, hi int) float64 {
	return math.Exp2(uniform(r, float64(lo), float64(hi)))
}

// near returns x with a relative change of any size up to 2**-bits.
func near(r *rand.Rand, x float64, bits int) float64 {
	return x * (1 + eitherSign(r, magnitude(r, -54, -bits)))
}
