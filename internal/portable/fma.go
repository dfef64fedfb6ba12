// Package portable holds the kernels in plain Go: for each, a function
// of one element and a loop over slices. All but this file is generated.
package portable

import "math"

func fma64(a, b, c float64) float64 { return math.FMA(a, b, c) }

// fma32 works in float64, where the product is exact. Rounding the sum twice can go
// wrong only if the first rounding lands halfway between two float32 values.
func fma32(a, b, c float32) float32 {
	product := float64(a) * float64(b)
	sum := product + float64(c)
	const belowHalfway = 1<<28 - 1
	if bits := math.Float64bits(sum); bits&belowHalfway == 0 {
		fromC := sum - product
		if err := (product - (sum - fromC)) + (float64(c) - fromC); err < 0 || err > 0 {
			// One step towards the exact sum breaks the tie.
			sum = math.Float64frombits(bits + 1 - 2*((math.Float64bits(err)^bits)>>63))
		}
	}
	return float32(sum)
}
