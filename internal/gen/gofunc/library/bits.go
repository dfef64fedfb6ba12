package library

// Those of math/bits. A uint has 64 bits.

func BitsOnesCount32(x uint32) int {
	// Neighbouring counts are added: first of single bits, then of pairs, and then of nibbles. The product adds the bytes.
	x -= x >> 1 & 0x55555555
	x = x&0x33333333 + x>>2&0x33333333
	x = (x + x>>4) & 0x0F0F0F0F
	return int(int32(x * 0x01010101 >> 24))
}

func BitsOnesCount64(x uint64) int {
	return BitsOnesCount32(uint32(x)) + BitsOnesCount32(uint32(x>>32))
}
func BitsOnesCount(x uint) int     { return BitsOnesCount64(uint64(x)) }
func BitsOnesCount8(x uint8) int   { return BitsOnesCount32(uint32(x)) }
func BitsOnesCount16(x uint16) int { return BitsOnesCount32(uint32(x)) }

// BitsLen32 sets every bit below the highest, and counts them.
func BitsLen32(x uint32) int {
	for shift := range 5 {
		x |= x >> (1 << shift)
	}
	return BitsOnesCount32(x)
}

func BitsLen64(x uint64) int {
	if x>>32 != 0 {
		return 32 + BitsLen32(uint32(x>>32))
	}
	return BitsLen32(uint32(x))
}

func BitsLen(x uint) int     { return BitsLen64(uint64(x)) }
func BitsLen8(x uint8) int   { return BitsLen32(uint32(x)) }
func BitsLen16(x uint16) int { return BitsLen32(uint32(x)) }

func BitsLeadingZeros8(x uint8) int   { return 8 - BitsLen8(x) }
func BitsLeadingZeros16(x uint16) int { return 16 - BitsLen16(x) }
func BitsLeadingZeros32(x uint32) int { return 32 - BitsLen32(x) }
func BitsLeadingZeros64(x uint64) int { return 64 - BitsLen64(x) }
func BitsLeadingZeros(x uint) int     { return 64 - BitsLen(x) }

func BitsTrailingZeros8(x uint8) int   { return BitsOnesCount8((x - 1) &^ x) }
func BitsTrailingZeros16(x uint16) int { return BitsOnesCount16((x - 1) &^ x) }
func BitsTrailingZeros32(x uint32) int { return BitsOnesCount32((x - 1) &^ x) }
func BitsTrailingZeros64(x uint64) int { return BitsOnesCount64((x - 1) &^ x) }
func BitsTrailingZeros(x uint) int     { return BitsOnesCount((x - 1) &^ x) }

func BitsRotateLeft8(x uint8, k int) uint8    { return x<<(uint32(k)&7) | x>>(-uint32(k)&7) }
func BitsRotateLeft16(x uint16, k int) uint16 { return x<<(uint32(k)&15) | x>>(-uint32(k)&15) }
func BitsRotateLeft32(x uint32, k int) uint32 { return x<<(uint32(k)&31) | x>>(-uint32(k)&31) }
func BitsRotateLeft64(x uint64, k int) uint64 { return x<<(uint32(k)&63) | x>>(-uint32(k)&63) }
func BitsRotateLeft(x uint, k int) uint       { return x<<(uint32(k)&63) | x>>(-uint32(k)&63) }

func BitsReverseBytes16(x uint16) uint16 { return x<<8 | x>>8 }
func BitsReverseBytes32(x uint32) uint32 {
	return BitsRotateLeft32(x&0x00FF00FF<<8|x>>8&0x00FF00FF, 16)
}
func BitsReverseBytes(x uint) uint { return uint(BitsReverseBytes64(uint64(x))) }

func BitsReverseBytes64(x uint64) uint64 {
	return uint64(BitsReverseBytes32(uint32(x)))<<32 | uint64(BitsReverseBytes32(uint32(x>>32)))
}

func BitsReverse32(x uint32) uint32 {
	x = x&0x55555555<<1 | x>>1&0x55555555
	x = x&0x33333333<<2 | x>>2&0x33333333
	return BitsReverseBytes32(x&0x0F0F0F0F<<4 | x>>4&0x0F0F0F0F)
}

func BitsReverse8(x uint8) uint8    { return uint8(BitsReverse32(uint32(x)) >> 24) }
func BitsReverse16(x uint16) uint16 { return uint16(BitsReverse32(uint32(x)) >> 16) }
func BitsReverse64(x uint64) uint64 {
	return uint64(BitsReverse32(uint32(x)))<<32 | uint64(BitsReverse32(uint32(x>>32)))
}
func BitsReverse(x uint) uint { return uint(BitsReverse64(uint64(x))) }

type word interface{ uint32 | uint64 | uint }

func add[T word](x, y, carry T) (sum, carryOut T) {
	if sum = x + y + carry; sum < x || sum == x && carry != 0 {
		carryOut = 1
	}
	return sum, carryOut
}

func subtract[T word](x, y, borrow T) (difference, borrowOut T) {
	if x < y || x == y && borrow != 0 {
		borrowOut = 1
	}
	return x - y - borrow, borrowOut
}

func BitsAdd32(x, y, carry uint32) (uint32, uint32)  { return add(x, y, carry) }
func BitsSub32(x, y, borrow uint32) (uint32, uint32) { return subtract(x, y, borrow) }
func BitsAdd64(x, y, carry uint64) (uint64, uint64)  { return add(x, y, carry) }
func BitsSub64(x, y, borrow uint64) (uint64, uint64) { return subtract(x, y, borrow) }
func BitsAdd(x, y, carry uint) (uint, uint)          { return add(x, y, carry) }
func BitsSub(x, y, borrow uint) (uint, uint)         { return subtract(x, y, borrow) }

func BitsMul32(x, y uint32) (high, low uint32) { return uint32(uint64(x) * uint64(y) >> 32), x * y }

// BitsMul64 multiplies by halves, as on paper.
func BitsMul64(x, y uint64) (high, low uint64) {
	const half = 1<<32 - 1
	middle := (x>>32)*(y&half) + (x&half)*(y&half)>>32
	other := (x&half)*(y>>32) + middle&half
	return (x>>32)*(y>>32) + middle>>32 + other>>32, x * y
}

func BitsMul(x, y uint) (uint, uint) {
	high, low := BitsMul64(uint64(x), uint64(y))
	return uint(high), uint(low)
}

func BitsDiv32(high, low, y uint32) (quotient, remainder uint32) {
	x := uint64(high)<<32 | uint64(low)
	return uint32(x / uint64(y)), uint32(x % uint64(y))
}

// BitsDiv64 is long division, a bit at a time.
func BitsDiv64(high, low, y uint64) (quotient, remainder uint64) {
	for range 64 {
		overflows := high>>63 != 0
		high, low = high<<1|low>>63, low<<1
		if overflows || high >= y {
			high, low = high-y, low|1
		}
	}
	return low, high
}

func BitsDiv(high, low, y uint) (uint, uint) {
	quotient, remainder := BitsDiv64(uint64(high), uint64(low), uint64(y))
	return uint(quotient), uint(remainder)
}

func BitsRem32(high, low, y uint32) uint32 {
	return uint32((uint64(high)<<32 | uint64(low)) % uint64(y))
}
func BitsRem(high, low, y uint) uint { return uint(BitsRem64(uint64(high), uint64(low), uint64(y))) }

func BitsRem64(high, low, y uint64) uint64 {
	_, remainder := BitsDiv64(high%y, low, y)
	return remainder
}
