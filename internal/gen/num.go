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
