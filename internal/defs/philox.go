package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// Random numbers come from a stream of bits in which any place can be computed directly: block b
// of the stream for a seed is [philox] of that seed and b. A number is made from the bits at its own place.
//
// So each kind of number has two forms. One takes any seed and place in each lane, and computes a whole block for
// it. The other makes consecutive numbers, and wastes nothing: package tiled fills a tile with blocks, and converts those.

// RandomBits reads the stream as integers of 32 or 64 bits, and gives the one numbered offset+index.
func (Catalog) RandomBits() *Function {
	return define(Function{
		Name: "RandomBits", Family: InternalFamily, T: &Types{Elems: []Elem{Uint32, Uint64}}, Sequence: "RandomBits",
		Body: func(c *Call) {
			seed, n := seedAndNumber(c)
			if c.T == Uint64 {
				c.SetInt("dst", TypeT, doubleWord(seed, n))
			} else {
				c.SetInt("dst", TypeT, word(seed, n))
			}
		},
	})
}

// PhiloxBlocks gives consecutive blocks, from a table of 0, 1, 2 and so on. A complex128 is the only element that holds 128 bits.
// Their counters must share their upper word, and so part of the first two rounds.
func (Catalog) PhiloxBlocks() *Function {
	return define(Function{
		Name: "PhiloxBlocks", Family: InternalFamily, T: &Types{Elems: []Elem{Complex128}}, CarriesNaN: true,
		Body: func(c *Call) {
			scalar := func(name string) Int {
				return Int{Node: c.Load(Param{Name: name, Elem: Uint64, Decl: string(Uint64), Scalar: true})}
			}
			index, seed, first := c.Int("index", Uint64), scalar("seed"), scalar("first")
			low, high := philoxOfWords(seed, IAdd(first, index), Shr(first, 32)).halves()
			c.SetComplex("dst", Complex{Re: FromBits(low), Im: FromBits(high)})
		},
	})
}

// seedAndNumber declares the inputs of a function that has a Sequence.
func seedAndNumber(c *Call) (seed, n Int) {
	return c.Int("seed", Uint64), IAdd(c.Int("offset", Uint64), c.Int("index", Uint64))
}

// word returns 32 bits of the stream, in the low half of a lane.
func word(seed, n Int) Int {
	b, odd := philox(seed, Shr(n, 2)), AnyBits(n, 1)
	return ISelect(AnyBits(n, 2), ISelect(odd, b[3], b[2]), ISelect(odd, b[1], b[0]))
}

// doubleWord returns the words 2n and 2n+1, the first as the low half.
func doubleWord(seed, n Int) Int {
	low, high := philox(seed, Shr(n, 1)).halves()
	return ISelect(AnyBits(n, 1), high, low)
}

// A block is four words. Each is the low half of a lane of 64 bits, whose upper half means nothing.
type block [4]Int

// halves returns the first two words as one integer, and the last two.
func (b block) halves() (low, high Int) {
	join := func(first, second Int) Int { return Or(And(first, uint64(1<<32-1)), Shl(second, 32)) }
	return join(b[0], b[1]), join(b[2], b[3])
}

// philox is Philox4x32-10, the generator of Salmon, Moraes, Dror and Shaw, for a counter below 2**64.
//
// A round multiplies the even words by constants. The low halves of the two products become the odd words, crosswise.
// Their high halves, mixed with the old odd words and with the key, become the even ones. Then the key moves on.
func philox(key, counter Int) block { return philoxOfWords(key, counter, Shr(counter, 32)) }

// philoxOfWords is [philox] for the two words of a counter.
func philoxOfWords(key, low, high Int) block {
	const (
		rounds                   = 10
		multiplier0, multiplier2 = uint64(0xD2511F53), uint64(0xCD9E8D57)
		keyStep0, keyStep1       = uint64(0x9E3779B9), uint64(0xBB67AE85)
	)
	b := block{low, high, low.Const(0), low.Const(0)}
	key0, key1 := key, Shr(key, 32)
	for range rounds {
		product0, product2 := MulWide(b[0], multiplier0), MulWide(b[2], multiplier2)
		b = block{Xor(Xor(key0, b[1]), Shr(product2, 32)), product2, Xor(Xor(key1, b[3]), Shr(product0, 32)), product0}
		key0, key1 = IAdd(key0, keyStep0), IAdd(key1, keyStep1)
	}
	return b
}
