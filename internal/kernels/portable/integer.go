package portable

import "math/bits"

// Divide returns a/b, or 0 if b is.
func Divide[T uint32 | uint64](a, b T) T {
	if b == 0 {
		return 0
	}
	return a / b
}

// MulHigh32 and MulHigh64 return the upper half of a whole product.
func MulHigh32(a, b uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }

func MulHigh64(a, b uint64) uint64 {
	high, _ := bits.Mul64(a, b)
	return high
}
