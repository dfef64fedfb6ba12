package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// tolerantEuclideanNorm is [euclideanNorm], for which NaNs and zeros are ordinary. Its arithmetic is right for both as it is.
func tolerantEuclideanNorm(v ...Float) Float {
	sum := sumOfSquares(v)
	// A float64 root may be taken by multiplications, for which a NaN is not ordinary.
	root := Sqrt(ByWidth(sum.hi.Width, sum.hi, Max(sum.hi, 0)))
	return Rare(farFromOne(v), euclideanNorm(v...), Canonical(refinedRoot(root, sum)))
}

// tolerantReciprocalNorm is the same for [reciprocalNorm].
func tolerantReciprocalNorm(v ...Float) Float {
	sum := sumOfSquares(v)
	return Rare(farFromOne(v), reciprocalNorm(v...), Canonical(Select(Equal(sum.hi, 0), Inf, reciprocalRootOfSum(sum))))
}

// farFromOne reports whether the numbers in v, unless all are zeros, may have a sum of squares that [normAnywhere] scales.
func farFromOne(v []Float) Mask {
	largest := largestNumber(v)
	limit := Pow2((largest.Width.MaxExp()+1)*5/16 - 2)
	return Outside(Select(Less(0, largest), largest, 1), 1/limit, limit)
}
