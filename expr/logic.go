package expr

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// Less reports whether x < y, for floats of 16 bits or more, and integers of 32 or 64.
// Like every comparison but [NotEqual], it is false for a NaN.
func Less[A, B Operand](x A, y B) Value {
	return apply(defs.Catalog{}.Less(), kernel.Less, 0, valueOf(x), valueOf(y))[0]
}

// LessEq reports whether x ≤ y.
func LessEq[A, B Operand](x A, y B) Value {
	return apply(defs.Catalog{}.LessEq(), kernel.LessEq, 0, valueOf(x), valueOf(y))[0]
}

// Greater reports whether x > y. It is Less(y, x).
func Greater[A, B Operand](x A, y B) Value { return Less(y, x) }

// GreaterEq reports whether x ≥ y. It is LessEq(y, x).
func GreaterEq[A, B Operand](x A, y B) Value { return LessEq(y, x) }

// Equal reports whether x = y, for the types of [Less], complex numbers and bools.
func Equal[A, B Operand](x A, y B) Value {
	return apply(defs.Catalog{}.Equal(), kernel.Equal, 0, valueOf(x), valueOf(y))[0]
}

// NotEqual is Not(Equal(x, y)).
func NotEqual[A, B Operand](x A, y B) Value { return Not(Equal(x, y)) }

// And returns x && y for bools, and x & y for integers of 32 or 64 bits.
func And[A, B Operand](x A, y B) Value {
	return apply(defs.Catalog{}.And(), kernel.And, 0, valueOf(x), valueOf(y))[0]
}

// Or returns x || y for bools, and x | y for integers of 32 or 64 bits.
func Or[A, B Operand](x A, y B) Value {
	return apply(defs.Catalog{}.Or(), kernel.Or, 0, valueOf(x), valueOf(y))[0]
}

// Xor returns x != y for bools, and x ^ y for integers of 32 or 64 bits.
func Xor[A, B Operand](x A, y B) Value {
	return apply(defs.Catalog{}.Xor(), kernel.Xor, 0, valueOf(x), valueOf(y))[0]
}

// Not returns !x for a bool, and ^x for an integer of 32 or 64 bits.
func Not(x Value) Value { return apply(defs.Catalog{}.Not(), kernel.Not, 0, x)[0] }

// Select returns x where the condition is true, and y elsewhere, for any type. Both are computed.
func Select[A, B Operand](condition Value, x A, y B) Value {
	return apply(defs.Catalog{}.Select(), kernel.Select, 0, condition, valueOf(x), valueOf(y))[0]
}
