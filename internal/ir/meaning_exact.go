package ir

import "math"

// compareFMA compares the exact value of x·y + z with r, and returns -1, 0 or +1. All four must be finite.
// It does without package math/big, which would add 100 kB to every program that runs a formula.
func compareFMA(x, y, z, r float64) int {
	// Without their exponents, the factors have a product that two floats hold exactly.
	xFraction, xExponent := math.Frexp(x)
	yFraction, yExponent := math.Frexp(y)
	product := xFraction * yFraction

	var sum exactSum
	sum.add(product, xExponent+yExponent)
	sum.add(math.FMA(xFraction, yFraction, -product), xExponent+yExponent)
	sum.add(z, 0)
	sum.add(-r, 0)
	return sum.sign()
}

// An exactSum is a fixed-point number that spans all products of two float64 values. Element i
// counts units of 2**(digitBits·i - binaryPoint). It has room for a few whole significands,
// so carries can wait until the end.
type exactSum [2 * binaryPoint / digitBits]int64

const digitBits, binaryPoint = 8, 2400

// add adds v·2**scale.
func (s *exactSum) add(v float64, scale int) {
	fraction, exponent := math.Frexp(v)
	significand, place := int64(fraction*(1<<53)), exponent-53+scale+binaryPoint
	s[place/digitBits] += significand << (place % digitBits)
}

func (s *exactSum) sign() int {
	// Carrying leaves no digit negative, so the last carry is -1 for a negative sum, and otherwise 0.
	var carry, anyDigit int64
	for _, count := range s {
		carry += count
		anyDigit |= carry & (1<<digitBits - 1)
		carry >>= digitBits
	}
	if carry == 0 && anyDigit != 0 {
		return 1
	}
	return int(carry)
}
