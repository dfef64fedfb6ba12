// Package format describes the binary floating-point formats, and encodes values in them.
package format

import "math"

// A Format has a sign, an exponent, and FractionBits after the binary point, in Size bits.
type Format struct{ Size, FractionBits int }

// The formats. Float8E4M3 has no infinities: its greatest exponent is one more binade of numbers, whose last encoding is the NaN.
var (
	Float8E4M3 = Format{8, 3}
	Float8E5M2 = Format{8, 2}
	Float16    = Format{16, 10}
	BFloat16   = Format{16, 7}
	Float32    = Format{32, 23}
	Float64    = Format{64, 52}
)

// MaxExp returns the bias. Except in Float8E4M3, it is also the exponent of the largest finite value.
func (f Format) MaxExp() int { return 1<<(f.Size-f.FractionBits-2) - 1 }

// MinExp returns the exponent of the smallest normal value.
func (f Format) MinExp() int { return 1 - f.MaxExp() }

// MinNormal returns the smallest positive normal value.
func (f Format) MinNormal() float64 { return f.Value(1 << f.FractionBits) }

// MaxFinite returns the largest finite value.
func (f Format) MaxFinite() float64 { return f.Value(f.InfBits() - 1) }

// SignBit returns the mask of the sign.
func (f Format) SignBit() uint64 { return 1 << (f.Size - 1) }

// FractionMask returns the mask of the bits after the binary point.
func (f Format) FractionMask() uint64 { return 1<<f.FractionBits - 1 }

// InfBits returns the encoding that follows the largest finite value: that of +Inf, or in Float8E4M3 that of NaN.
func (f Format) InfBits() uint64 {
	if f == Float8E4M3 {
		return f.SignBit() - 1
	}
	return f.SignBit() - 1 - f.FractionMask()
}

// Saturate returns what a conversion makes of v before it rounds. The 8-bit formats
// take their largest finite value for anything larger, and the others leave v as it is.
func (f Format) Saturate(v float64) float64 {
	if f.Size == 8 {
		return max(-f.MaxFinite(), min(v, f.MaxFinite()))
	}
	return v
}

// Overflowed reports whether rounding has made a number into an infinity, or into the NaN of a format that has none.
func Overflowed(v, rounded float64) bool {
	return v == v && rounded != v && !(math.Abs(rounded) <= math.MaxFloat64)
}

// Bits rounds v to the nearest value, and encodes that. Every NaN gives the one that functions compute.
func (f Format) Bits(v float64) uint64 {
	switch {
	case v != v && f.Size == 8: // as in CUDA
		return f.SignBit() - 1
	case v != v:
		return f.InfBits() | 1<<(f.FractionBits-1)
	case f.Size == 64:
		return math.Float64bits(v)
	case f.Size == 32:
		return uint64(math.Float32bits(float32(v)))
	}
	sign, a := math.Float64bits(v)>>63*f.SignBit(), min(math.Abs(v), 0x1p128)
	exponent := max(int(math.Float64bits(a)>>52)-1023, f.MinExp())
	// The leading bit of a normal value, or a carry, adds to the exponent's field.
	units := uint64(math.RoundToEven(a * pow2(f.FractionBits-exponent)))
	return sign | min(uint64(exponent-f.MinExp())<<f.FractionBits+units, f.InfBits())
}

// Value decodes bits.
func (f Format) Value(bits uint64) float64 {
	switch f {
	case Float64:
		return math.Float64frombits(bits)
	case Float32, BFloat16:
		return float64(math.Float32frombits(uint32(bits << (32 - f.Size))))
	}
	magnitude := bits &^ f.SignBit()
	wide := bits>>(f.Size-1)<<63 | magnitude<<(52-f.FractionBits)
	if magnitude >= f.InfBits() {
		return math.Float64frombits(wide | Float64.InfBits())
	}
	return math.Float64frombits(wide) * pow2(1023-f.MaxExp())
}

// Round returns the value nearest to v.
func (f Format) Round(v float64) float64 { return f.Value(f.Bits(v)) }

func pow2(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }
