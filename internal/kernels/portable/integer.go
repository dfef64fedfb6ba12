package portable

import "math/bits"

// divide returns a/b, or 0 if b is.
func divide[T uint32 | uint64](a, b T) T {
	if b == 0 {
		return 0
	}
	return a / b
}

// mulHigh32 and mulHigh64 return the upper half of a whole product.
func mulHigh32(a, b uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }

func mulHigh64(a, b uint64) uint64 {
	high, _ := bits.Mul64(a, b)
	return high
}
