package ir

import (
	"math"

	"github.com/devmath-go/devmath/internal/ir/format"
)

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

// Format returns the format of that size. The next methods are short for its own.
func (w Width) Format() format.Format { return ByWidth(w, format.Float32, format.Float64) }

func (w Width) FractionBits() int         { return w.Format().FractionBits }
func (w Width) MaxExp() int               { return w.Format().MaxExp() }
func (w Width) MinExp() int               { return w.Format().MinExp() }
func (w Width) MinNormal() float64        { return w.Format().MinNormal() }
func (w Width) MaxFinite() float64        { return w.Format().MaxFinite() }
func (w Width) SignBit() uint64           { return w.Format().SignBit() }
func (w Width) FractionMask() uint64      { return w.Format().FractionMask() }
func (w Width) Bits(v float64) uint64     { return w.Format().Bits(v) }
func (w Width) Value(bits uint64) float64 { return w.Format().Value(bits) }
func (w Width) Round(v float64) float64   { return w.Format().Round(v) }

func (w Width) allBits() uint64 { return math.MaxUint64 >> (64 - w) }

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
