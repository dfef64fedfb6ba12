// Package num holds the types that the functions of devmath share: the floats of 8 and 16 bits,
// the constraints on element types, the rounding modes and the classes of values.
package num

import "golang.org/x/exp/constraints"

// Float is float32, float64 and the types defined from them.
type Float interface{ constraints.Float }

// Single is float32 and the types defined from it.
type Single interface{ ~float32 }

// Half is [Float16], [BFloat16] and the types defined from them.
type Half interface {
	~struct{ ieee } | ~struct{ brain }
}

// Float8 is [Float8E4M3], [Float8E5M2] and the types defined from them.
type Float8 interface {
	~struct{ e4m3 } | ~struct{ e5m2 }
}

// Real is the element type of the real functions.
type Real interface{ Float | Half }

// Signed is int32, int64 and the types defined from them.
type Signed interface{ ~int32 | ~int64 }

// Integer is the integers of 32 and 64 bits.
type Integer interface{ Signed | ~uint32 | ~uint64 }

// Number is the types that can be converted.
type Number interface {
	Real | Float8 | Integer | ~int8 | ~uint8 | ~int16 | ~uint16
}

// Complex is complex64, complex128 and the types defined from them.
type Complex interface{ constraints.Complex }
