// Package num holds the types that the functions of devmath share: the
// constraints on their element types, and the rounding modes.
package num

import "golang.org/x/exp/constraints"

// Float is float32, float64 and the types defined from them.
type Float interface{ constraints.Float }

// Real is the element type of the real functions.
type Real interface{ Float }

// Complex is complex64, complex128 and the types defined from them.
type Complex interface{ constraints.Complex }
