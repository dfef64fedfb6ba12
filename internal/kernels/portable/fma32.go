package portable

import "math"

// FMA32 returns a*b + c, rounded once. It works in float64, where the product is exact.
func FMA32(a, b, c float32) float32 {
	return fma32Sum(float64(a)*float64(b), float64(c), fma32SumToOdd)
}

// fma32Sum rounds a+b to float32. Rounding twice can go wrong only if the first rounding lands
// halfway between two float32 values, as any subnormal but zero is taken to. The cure is a
// parameter because Go then finds FMA32 cheap enough to inline.
func fma32Sum(a, b float64, cure func(a, b float64) float64) float32 {
	const dropped, half, leastNormal = 1<<29 - 1, 1 << 28, (1023 - 126) << 52
	sum := a + b
	if bits := math.Float64bits(sum); bits&dropped == half || bits<<1-1 < leastNormal<<1 {
		sum = cure(a, b)
	}
	return float32(sum)
}

// fma32SumToOdd returns a finite a+b rounded to odd, which no second rounding to fewer bits can spoil.
// It is too seldom needed to be copied into every kernel.
//
//go:noinline
func fma32SumToOdd(a, b float64) float64 {
	sum := a + b
	fromB := sum - a
	if err := (a - (sum - fromB)) + (b - fromB); err != 0 {
		bits := math.Float64bits(sum)
		return math.Float64frombits((bits - (math.Float64bits(err)^bits)>>63) | 1)
	}
	return sum
}
