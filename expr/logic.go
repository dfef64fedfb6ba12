package expr

import "github.com/devmath-go/devmath/internal/run/kernel"

// Less reports whether x < y, for float32 or float64. Like every comparison but [NotEqual], it is false for a NaN.
func Less[A, B Operand](x A, y B) Value {
	return apply("Less", kernel.Less, 0, valueOf(x), valueOf(y))[0]
}

// LessEq reports whether x ≤ y.
func LessEq[A, B Operand](x A, y B) Value {
	return apply("LessEq", kernel.LessEq, 0, valueOf(x), valueOf(y))[0]
}

// Greater reports whether x > y. It is Less(y, x).
func Greater[A, B Operand](x A, y B) Value { return Less(y, x) }

// GreaterEq reports whether x ≥ y. It is LessEq(y, x).
func GreaterEq[A, B Operand](x A, y B) Value { return LessEq(y, x) }

// Equal reports whether x = y.
func Equal[A, B Operand](x A, y B) Value {
	return apply("Equal", kernel.Equal, 0, valueOf(x), valueOf(y))[0]
}

// NotEqual is Not(Equal(x, y)).
func NotEqual[A, B Operand](x A, y B) Value { return Not(Equal(x, y)) }

// And reports whether both x and y are true.
func And(x, y Value) Value { return apply("And", kernel.And, 0, x, y)[0] }

// Or reports whether x or y is true.
func Or(x, y Value) Value { return apply("Or", kernel.Or, 0, x, y)[0] }

// Not reports whether x is false.
func Not(x Value) Value { return apply("Not", kernel.Not, 0, x)[0] }

// Select returns x where the condition is true, and y elsewhere, for float32 or float64. Both are computed.
func Select[A, B Operand](condition Value, x A, y B) Value {
	return apply("Select", kernel.Select, 0, condition, valueOf(x), valueOf(y))[0]
}
