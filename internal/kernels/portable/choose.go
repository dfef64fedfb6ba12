package portable

import "math"

// choose returns a if cond holds, and otherwise b. It compiles to a conditional move.
func choose[T uint32 | uint64](cond bool, a, b T) T {
	if cond {
		b = a
	}
	return b
}

// choose32 and choose64 go by way of the bits: between floats, Go would branch on amd64.

func choose32(cond bool, a, b float32) float32 {
	return math.Float32frombits(choose(cond, math.Float32bits(a), math.Float32bits(b)))
}

func choose64(cond bool, a, b float64) float64 {
	return math.Float64frombits(choose(cond, math.Float64bits(a), math.Float64bits(b)))
}
