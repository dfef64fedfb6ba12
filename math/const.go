package math

import "math"

// Constants of mathematics, untyped and as precise as the standard ones.
const (
	E   = math.E
	Pi  = math.Pi
	Phi = math.Phi

	Sqrt2   = math.Sqrt2
	SqrtE   = math.SqrtE
	SqrtPi  = math.SqrtPi
	SqrtPhi = math.SqrtPhi

	Ln2    = math.Ln2
	Log2E  = math.Log2E
	Ln10   = math.Ln10
	Log10E = math.Log10E
)

// The largest finite and the smallest positive value of each floating-point type.
const (
	MaxFloat32             = math.MaxFloat32
	SmallestNonzeroFloat32 = math.SmallestNonzeroFloat32
	MaxFloat64             = math.MaxFloat64
	SmallestNonzeroFloat64 = math.SmallestNonzeroFloat64
)

// The ranges of the integer types.
const (
	MinInt  = math.MinInt
	MaxInt  = math.MaxInt
	MaxUint = math.MaxUint

	MinInt8  = math.MinInt8
	MaxInt8  = math.MaxInt8
	MaxUint8 = math.MaxUint8

	MinInt16  = math.MinInt16
	MaxInt16  = math.MaxInt16
	MaxUint16 = math.MaxUint16

	MinInt32  = math.MinInt32
	MaxInt32  = math.MaxInt32
	MaxUint32 = math.MaxUint32

	MinInt64  = math.MinInt64
	MaxInt64  = math.MaxInt64
	MaxUint64 = math.MaxUint64
)
