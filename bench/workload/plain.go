package workload

import "math"

// What a Go program writes that has no library for float32 or BFloat16.

func abs32(x float32) float32  { return float32(math.Abs(float64(x))) }
func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func exp32(x float32) float32  { return float32(math.Exp(float64(x))) }
func log32(x float32) float32  { return float32(math.Log(float64(x))) }

func widen(x uint16) float32 { return math.Float32frombits(uint32(x) << 16) }

// narrow rounds to the nearest BFloat16, and a tie to the even one.
func narrow(x float32) uint16 {
	bits := math.Float32bits(x)
	return uint16((bits + 0x7FFF + bits>>16&1) >> 16)
}
