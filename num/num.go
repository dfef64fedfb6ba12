// Package num holds the types that the functions of devmath share: the
// constraints on their element types, the rounding modes and the classes of values.
package num

import "golang.org/x/exp/constraints"

// Float is float32, float64 and the types defined from them.
type Float interface{ constraints.Float }

// Real is the element type of the real functions.
type Real interface{ Float }

// Signed is int32, int64 and the types defined from them.
type Signed interface{ ~int32 | ~int64 }

// Integer is the integers of 32 and 64 bits.
type Integer interface{ Signed | ~uint32 | ~uint64 }

// Complex is complex64, complex128 and the types defined from them.
type Complex interface{ constraints.Complex }
