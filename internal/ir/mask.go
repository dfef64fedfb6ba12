package ir

// Less reports whether a < b. Like every comparison of floats, it is false for a NaN.
func Less[A, B Real](a A, b B) Mask { return maskOp(OpLess, floats(a, b)...) }

// LessEq reports whether a ≤ b.
func LessEq[A, B Real](a A, b B) Mask { return maskOp(OpLessEq, floats(a, b)...) }

// Greater reports whether a > b.
func Greater[A, B Real](a A, b B) Mask { return Less(b, a) }

// GreaterEq reports whether a ≥ b.
func GreaterEq[A, B Real](a A, b B) Mask { return LessEq(b, a) }

// Equal reports whether a = b.
func Equal[A, B Real](a A, b B) Mask { return maskOp(OpEqual, floats(a, b)...) }

// Unordered reports whether a or b is NaN.
func Unordered(a, b Float) Mask { return maskOp(OpUnordered, floats(a, b)...) }

// IsNaN reports whether x is NaN.
func IsNaN(x Float) Mask { return Unordered(x, x) }

// IsInf reports whether x is an infinity.
func IsInf(x Float) Mask { return Equal(Abs(x), Inf) }

// IsFinite reports whether x is neither an infinity nor NaN.
func IsFinite(x Float) Mask { return Less(Abs(x), Inf) }

// Signbit reports whether the sign bit of x is set.
func Signbit(x Float) Mask { return ILess(Bits(x), 0) }

// Beyond reports whether x is NaN or |x| ≥ limit.
//
// Beyond and [Outside] are the cheapest conditions for [Rare]: if their limits have
// at most 21 significant bits, one comparison serves a whole block of vectors.
func Beyond(x Float, limit float64) Mask {
	return ULess(Bits(Abs(x)), x.Width.Bits(limit)).Not()
}

// Outside reports whether x is NaN or not in [lo, hi), where lo is positive.
func Outside(x Float, lo, hi float64) Mask {
	start, end := x.Width.Bits(lo), x.Width.Bits(hi)
	return ULess(ISub(Bits(x), start), end-start).Not()
}

// ILess reports whether a < b, as signed integers.
func ILess[A, B Integer](a A, b B) Mask { return maskOp(OpILess, ints(a, b)...) }

// ULess reports whether a < b, as unsigned integers.
func ULess[A, B Integer](a A, b B) Mask { return maskOp(OpULess, ints(a, b)...) }

// IEqual reports whether a = b.
func IEqual[B Integer](a Int, b B) Mask { return maskOp(OpIEqual, ints(a, b)...) }

// AnyBits reports whether a&b is not zero.
func AnyBits[B Integer](a Int, b B) Mask { return maskOp(OpAnyBits, ints(a, b)...) }

// Not reports whether m is false.
func (m Mask) Not() Mask { return maskOp(OpNot, m.Node) }

// And reports whether both m and n are true.
func (m Mask) And(n Mask) Mask { return m.combine(OpAnd, n) }

// Or reports whether m or n is true.
func (m Mask) Or(n Mask) Mask { return m.combine(OpOr, n) }

// Xor reports whether m and n differ.
func (m Mask) Xor(n Mask) Mask { return m.combine(OpXor, n) }

// AndNot reports whether m is true and n is false.
func (m Mask) AndNot(n Mask) Mask { return m.combine(OpAndNot, n) }

func (m Mask) combine(op Op, n Mask) Mask { return maskOp(op, m.Node, resize(n.Node, m.Width)) }

// Select returns a where m is true, and b elsewhere.
func Select[A, B Real](m Mask, a A, b B) Float {
	arms := resolve(KindFloat, m.Node, operandOf(a), operandOf(b))
	return Float{m.Choose(arms[0], arms[1])}
}

// ISelect is [Select] for integers.
func ISelect[A, B Integer](m Mask, a A, b B) Int {
	arms := resolve(KindInt, m.Node, operandOf(a), operandOf(b))
	return Int{m.Choose(arms[0], arms[1])}
}

// Choose selects between values of any kind.
func (m Mask) Choose(a, b *Node) *Node {
	if a.Kind != KindMask {
		return Build(OpSelect, a.Kind, resize(m.Node, a.Width), a, b)
	}
	if a == b {
		return a
	}
	return Mask{a}.And(m).Or(Mask{b}.AndNot(m)).Node
}

// Canonical replaces any NaN by the one that every function returns.
func Canonical(x Float) Float { return Select(IsNaN(x), NaN, x) }

// Uncanonical returns what x was before [Canonical] made it, or else x.
func Uncanonical(x Float) Float {
	if x.Op == OpSelect && x.Args[1].Op == OpConst && x.Args[1].Bits == x.Width.Bits(NaN) {
		if test, value := x.Args[0], x.Args[2]; test.Op == OpUnordered && test.Args[0] == value && test.Args[1] == value {
			return Float{value}
		}
	}
	return x
}

// RarelyNaN is [Canonical] as a rare path, which is cheaper where NaN is seldom.
func RarelyNaN(x Float) Float { return Rare(IsNaN(x), NaN, x) }
