package portable

import "math"

// A machine with no FMA instruction has Go's software for it, which works on integers and takes 30 ns
// in WebAssembly. These get the same bits from floats. Their conversions forbid fusing, so that any machine can test them.

// bracketedFMA adds c to the floats on both sides of the rounded product, between which the exact one lies. Rounding keeps order,
// so if the two sums agree, that is the result. They mostly do in a polynomial, whose products are small beside its sums.
//
// The test fails too for a sum that is infinite, or so small that underflow of the product might count.
// The way out is a parameter because Go then finds this cheap enough to inline, and a call takes 8 ns there.
func bracketedFMA(a, b, c float64, otherwise func(a, b, c float64) float64) float64 {
	sum := c + float64(float64(a*b)*(1-0x1p-53))
	if math.Abs(c+float64(float64(a*b)*(1+0x1p-52))-sum) < math.Abs(sum)*0x1p-120 || a == 0 || b == 0 {
		return sum
	}
	return otherwise(a, b, c)
}

// splitFMA finds the errors of the product, by Dekker's method, and of the sum, and adds them last.
func splitFMA(a, b, c float64) float64 {
	product := float64(a * b)
	aHigh, aLow := split(a)
	bHigh, bLow := split(b)
	productError := aHigh*bHigh - product + aHigh*bLow + aLow*bHigh + aLow*bLow
	sum := product + c
	fromC := sum - product
	sumError := (product - (sum - fromC)) + (c - fromC)
	errors := sumError + productError
	result := sum + errors

	// Rounding the errors can mislead only if that puts the result on a tie, for which they have at most three bits.
	mayTie := math.Float64bits(errors)<<16 == 0 && sumError != 0 && productError != 0
	if mayTie || !(math.Abs(product) > 0x1p-900 && math.Abs(result) <= math.MaxFloat64) {
		return math.FMA(a, b, c)
	}
	return result
}

// split returns two halves of x, of 26 bits each, so that their products are exact.
func split(x float64) (high, low float64) {
	scaled := float64(x * (1<<27 + 1))
	high = scaled - (scaled - x)
	return high, x - high
}
