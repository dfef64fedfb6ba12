package portable

import "math"

// Choose returns a if cond holds, and otherwise b. It compiles to a conditional move.
func Choose[T uint32 | uint64](cond bool, a, b T) T {
	if cond {
		b = a
	}
	return b
}

// Choose32 and Choose64 go by way of the bits: between floats, Go would branch on amd64.

func Choose32(cond bool, a, b float32) float32 {
	return math.Float32frombits(Choose(cond, math.Float32bits(a), math.Float32bits(b)))
}

func Choose64(cond bool, a, b float64) float64 {
	return math.Float64frombits(Choose(cond, math.Float64bits(a), math.Float64bits(b)))
}
