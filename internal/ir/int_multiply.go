package ir

import "math/bits"

// IMul returns a·b.
func IMul[A, B Integer](a A, b B) Int { return intOp(OpIMul, ints(a, b)...) }

// MulWide returns the whole product of the low 32 bits of a and of b, as unsigned integers. Its lanes have 64 bits.
func MulWide[B Integer](a Int, b B) Int { return intOp(OpMulWide, ints(a, b)...) }

// MulHigh returns the upper half of the whole product of two unsigned integers.
func MulHigh[B Integer](a Int, b B) Int { return intOp(OpMulHigh, ints(a, b)...) }

const lowWord = uint64(1<<32 - 1)

// mulByWords is [IMul] at 64 bits. The product of the two upper words lies wholly beyond the result.
func mulByWords(a, b Int) Int {
	middle := IAdd(MulWide(Shr(a, 32), b), MulWide(a, Shr(b, 32)))
	return IAdd(MulWide(a, b), Shl(middle, 32))
}

// mulHighByWords is [MulHigh] at 64 bits, by long multiplication. A product of two words plus one more word cannot overflow.
func mulHighByWords(a, b Int) Int {
	aHigh, bHigh := Shr(a, 32), Shr(b, 32)
	first := IAdd(MulWide(aHigh, b), Shr(MulWide(a, b), 32))
	second := IAdd(MulWide(a, bHigh), And(first, lowWord))
	return IAdd(IAdd(MulWide(aHigh, bHigh), Shr(first, 32)), Shr(second, 32))
}

// simplifyProduct replaces a product with zero or with a power of two.
func simplifyProduct(n *Node) *Node {
	for i, c := range n.Args {
		switch {
		case c.Op != OpConst:
		case c.Bits == 0:
			return c
		case n.Op == OpIMul && bits.OnesCount64(c.Bits) == 1:
			return Shl(Int{n.Args[1-i]}, bits.TrailingZeros64(c.Bits)).Node
		}
	}
	return nil
}
