package ir

import "math"

// Width is the size of a lane in bits. It also names the IEEE format of that size.
type Width int

// The widths.
const (
	W32 Width = 32
	W64 Width = 64
)

// ByWidth returns the one of its arguments that is meant for w.
func ByWidth[T any](w Width, for32, for64 T) T {
	if w == W32 {
		return for32
	}
	return for64
}

// Bytes returns the size of a lane in memory.
func (w Width) Bytes() int { return int(w) / 8 }

// FractionBits returns the number of bits after the binary point of a mantissa.
func (w Width) FractionBits() int { return ByWidth(w, 23, 52) }

// MaxExp returns the exponent of the largest finite value, which is also the bias.
func (w Width) MaxExp() int { return ByWidth(w, 127, 1023) }

// MinExp returns the exponent of the smallest normal value.
func (w Width) MinExp() int { return 1 - w.MaxExp() }

// MinNormal returns the smallest positive normal value.
func (w Width) MinNormal() float64 { return Pow2(w.MinExp()) }

// MaxFinite returns the largest finite value.
func (w Width) MaxFinite() float64 { return ByWidth(w, math.MaxFloat32, math.MaxFloat64) }

// SignBit returns the mask of the sign.
func (w Width) SignBit() uint64 { return 1 << (w - 1) }

// FractionMask returns the mask of the bits after the binary point.
func (w Width) FractionMask() uint64 { return 1<<w.FractionBits() - 1 }

func (w Width) allBits() uint64 { return math.MaxUint64 >> (64 - w) }

// Bits rounds v to the format and encodes it. Every NaN gives the canonical one.
func (w Width) Bits(v float64) uint64 {
	if v != v {
		return ByWidth[uint64](w, 0x7FC00000, 0x7FF8000000000000)
	}
	return ByWidth(w, uint64(math.Float32bits(float32(v))), math.Float64bits(v))
}

// Value decodes bits.
func (w Width) Value(bits uint64) float64 {
	return ByWidth(w, float64(math.Float32frombits(uint32(bits))), math.Float64frombits(bits))
}

// Round rounds v to the format.
func (w Width) Round(v float64) float64 { return w.Value(w.Bits(v)) }

// Signed reads bits as a signed integer.
func (w Width) Signed(bits uint64) int64 { return int64(bits<<(64-w)) >> (64 - w) }

// Pow2 returns 2**n.
func Pow2(n int) float64 { return math.Ldexp(1, n) }

// Values that Go has no constants for.
var (
	Inf     = math.Inf(1)
	NaN     = math.NaN()
	NegZero = math.Copysign(0, -1)
)
