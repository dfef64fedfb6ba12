package main

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/ir/format"
)

// A narrowFloat is a type of package num that holds a float of 8 or 16 bits.
type narrowFloat struct {
	Name, Field, Doc string
	format.Format
}

// Uint returns the type of its encoding.
func (t narrowFloat) Uint() string { return fmt.Sprint("uint", t.Size) }

// HasInf reports whether it has infinities.
func (t narrowFloat) HasInf() bool { return math.IsInf(t.Value(t.InfBits()), 1) }

// The conversions are written out with their constants, so that Go inlines them.

// IsUpperHalf reports whether it is that of a float32.
func (t narrowFloat) IsUpperHalf() bool { return t.Format == format.BFloat16 }

// NaNBits returns the encoding of the NaN that functions compute.
func (t narrowFloat) NaNBits() uint64 { return t.Bits(math.NaN()) }

// MagnitudeMask returns the mask of all bits but the sign.
func (t narrowFloat) MagnitudeMask() uint64 { return t.SignBit() - 1 }

// Gap returns how far a fraction of so many bits reaches beyond its own.
func (t narrowFloat) Gap(fractionBits int) int { return fractionBits - t.FractionBits }

// Rebias returns by how much the bias of a wider exponent exceeds its own.
func (t narrowFloat) Rebias(bias int) int { return bias - t.MaxExp() }

// LeastExponent returns the exponent's field of its smallest normal value, as a float64.
func (t narrowFloat) LeastExponent() uint64 { return math.Float64bits(t.MinNormal()) >> 52 }

// CeilingBits returns the bits of a float64 that converts as all greater ones do.
func (t narrowFloat) CeilingBits() uint64 {
	if t.Size == 8 {
		return math.Float64bits(t.MaxFinite())
	}
	return math.Float64bits(math.Ldexp(2, t.MaxExp()))
}

// narrowFloats writes those types.
func (g *generator) narrowFloats() {
	g.source("num/half.go", "num", []narrowFloat{
		{"Float16", "ieee", "A Float16 is an IEEE 754 binary16 value: 5 bits of exponent and 11 of precision.", format.Float16},
		{"BFloat16", "brain", "A BFloat16 is the upper half of a float32: 8 bits of exponent and 8 of precision.", format.BFloat16},
	})
	const storage = " It is a format of the Open Compute Project, for storage: of the math functions, only Convert takes it."
	g.source("num/float8.go", "num", []narrowFloat{
		{"Float8E4M3", "e4m3", "A Float8E4M3 has 4 bits of exponent and 4 of precision, and no infinities." + storage, format.Float8E4M3},
		{"Float8E5M2", "e5m2", "A Float8E5M2 is the upper half of a [Float16]: 5 bits of exponent and 3 of precision." + storage, format.Float8E5M2},
	})
}
