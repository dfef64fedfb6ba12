package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// A correction of a last place or so needs only a rough quotient, and those here take no division.
// The encoding of a positive float, read as an integer, approximates its logarithm, so subtracting
// two encodings divides. The reciprocal found that way is exact at powers of two and up to 12.5% too
// large between them. The factor roughCentre spreads that error to both sides.
const roughCentre = 0.95

// roughReciprocal returns 1/x to within 6%.
func roughReciprocal(x Float) Float {
	return FromBits(ISub(x.Width.Bits(1)+x.Width.Bits(roughCentre), Bits(x)))
}

// roughHalfReciprocal returns 1/(2x) to within 6%.
func roughHalfReciprocal(x Float) Float { return roughQuotient(0.5, x) }

// roughQuotient returns c/x to within 12%.
func roughQuotient(c float64, x Float) Float {
	return FromBits(ISub(x.Width.Bits(1)+x.Width.Bits(roughCentre*c), Bits(x)))
}

// halfReciprocalNearOne returns 1/(2x) without the centring, so that it is exact at 1.
// A logarithm needs that, as it is small there.
func halfReciprocalNearOne(x Float) Float {
	return FromBits(ISub(x.Width.Bits(1)+x.Width.Bits(0.5), Bits(x)))
}
