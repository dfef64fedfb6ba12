package ir

// IAdd returns a+b.
func IAdd[A, B Integer](a A, b B) Int { return intOp(OpIAdd, ints(a, b)...) }

// ISub returns a-b.
func ISub[A, B Integer](a A, b B) Int { return intOp(OpISub, ints(a, b)...) }

// IMin returns the smaller of two signed integers.
func IMin[A, B Integer](a A, b B) Int { return intOp(OpIMin, ints(a, b)...) }

// IMax returns the larger of two signed integers.
func IMax[A, B Integer](a A, b B) Int { return intOp(OpIMax, ints(a, b)...) }

// And returns a&b.
func And[B Integer](a Int, b B) Int { return intOp(OpAnd, ints(a, b)...) }

// Or returns a|b.
func Or[B Integer](a Int, b B) Int { return intOp(OpOr, ints(a, b)...) }

// Xor returns a^b.
func Xor[B Integer](a Int, b B) Int { return intOp(OpXor, ints(a, b)...) }

// AndNot returns a&^b.
func AndNot[A Integer](a A, b Int) Int { return intOp(OpAndNot, ints(a, b)...) }

// Shl shifts left by n, which is less than the width.
func Shl(a Int, n int) Int { return Int{BuildWith(Attrs{Op: OpShl, Shift: n}, KindInt, a.Node)} }

// Shr shifts right, filling with zeros.
func Shr(a Int, n int) Int { return Int{BuildWith(Attrs{Op: OpShr, Shift: n}, KindInt, a.Node)} }

// Sar shifts right, filling with the sign.
func Sar(a Int, n int) Int { return Int{BuildWith(Attrs{Op: OpSar, Shift: n}, KindInt, a.Node)} }

// ShlBy shifts left by a count of each lane's own. That is unsigned, and may be the width or more, as in Go.
func ShlBy(a, count Int) Int { return intOp(OpShlBy, ints(a, count)...) }

// ShrBy is [Shr] by such a count.
func ShrBy(a, count Int) Int { return intOp(OpShrBy, ints(a, count)...) }

// SarBy is [Sar] by such a count.
func SarBy(a, count Int) Int { return intOp(OpSarBy, ints(a, count)...) }

// ZeroExtend returns an unsigned integer in 64 bits.
func (i Int) ZeroExtend() Int {
	if i.Width == W64 {
		return i
	}
	return And(i.To(W64), lowWord)
}
