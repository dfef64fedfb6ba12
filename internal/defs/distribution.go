package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// The distributions, from the random bits of philox.go.

// Uniform turns random bits, as many as the float has, into a number in [0, 1).
func (Catalog) Uniform() *Function {
	return define(Function{
		Name: "Uniform", Family: InternalFamily, T: floatTypes,
		Body: func(c *Call) { c.SetFloat("dst", uniform(c.Int("bits", ByWidth(c.T.Width(), Uint32, Uint64)))) },
	})
}

// uniform reads the leading 24 bits (float64: 53) as a binary fraction. With the first
// of them set, that is a float in [½, 1) whose own fraction is the others. If it is clear, ½ comes off again.
func uniform(bits Int) Float {
	w := bits.Width
	others := Shr(Shl(bits, 1), int(w)-w.FractionBits())
	return Sub(FromBits(Or(others, w.Bits(0.5))), Select(ILess(bits, 0), 0, 0.5))
}

// Normal gives the standard normal number offset+index. Numbers 2m and 2m+1 are a [normalPair],
// from the integers 2m and 2m+1 of the stream, which are as wide as the floats.
func (Catalog) Normal() *Function {
	return define(Function{
		Name: "Normal", Family: InternalFamily, T: floatTypes, Sequence: "Normal",
		Body: func(c *Call) {
			seed, n := seedAndNumber(c)
			var pair normalPair
			if c.T == Float32 {
				pair = boxMuller(splitWords(doubleWord(seed, Shr(n, 1))))
			} else {
				pair = boxMuller(philox(seed, Shr(n, 1)).halves())
			}
			odd := AnyBits(n.To(c.T.Width()), 1)
			c.SetFloat("dst", pair.coordinate(Select(odd, pair.turns[1], pair.turns[0]), ISelect(odd, pair.signs[1], pair.signs[0])))
		},
	})
}

// BoxMuller gives both numbers of each pair, in the place of its bits.
func (Catalog) BoxMuller() *Function {
	return define(Function{
		Name: "BoxMuller", Family: InternalFamily, T: complexTypes, ReadsNaNSign: true,
		Body: func(c *Call) {
			var pair normalPair
			if c.T == Complex64 {
				pair = boxMuller(splitWords(c.Int("bits", Uint64)))
			} else {
				halves := c.Complex("bits")
				pair = boxMuller(Bits(halves.Re), Bits(halves.Im))
			}
			c.SetComplex("dst", Complex{Re: pair.coordinate(pair.turns[0], pair.signs[0]), Im: pair.coordinate(pair.turns[1], pair.signs[1])})
		},
	})
}

func splitWords(both Int) (low, high Int) { return both.To(W32), Shr(both, 32).To(W32) }

// A normalPair is a random point of the plane, whose coordinates are independent and standard normal.
// Coordinate i has the magnitude radius·sin(turns[i]·π/2), and the sign of signs[i].
type normalPair struct {
	radius Float
	turns  [2]Float // quarter turns, in (0, 1)
	signs  [2]Int
}

// boxMuller makes a point from two random integers of w bits, by the method of Box and Muller.
//
// The first, k, gives u = (k+½)/2**w, rounded once, and the radius √(-2·log u). As u is never 0, that is finite.
// The top two bits of the second are the signs, which makes the distribution exactly symmetric. Its low 23 bits
// (float64: 52), j, give the angle within the quadrant: t = (j+½)/2**23 quarter turns. Both t and 1-t are exact.
func boxMuller(first, second Int) normalPair {
	w := first.Width
	half := int(w) / 2
	lower := FMA(ToFloat(And(first, uint64(1)<<half-1)), Pow2(-int(w)), Pow2(-int(w)-1))
	u := FMA(ToFloat(Shr(first, half)), Pow2(-half), lower)

	t := Sub(FromBits(Or(And(second, w.FractionMask()), w.Bits(1))), 1-Pow2(-w.FractionBits()-1))
	return normalPair{Sqrt(squaredRadius(u)), [2]Float{Sub(1, t), t}, [2]Int{second, Shl(second, 1)}}
}

// squaredRadius returns -2·log u for a normal u ≤ 1. That takes half the work of [log], which must be closer and take any number.
// With u = 2**e · m, where √½ ≤ m < √2, and s = (m-1)/(m+1),
//
//	log u = e·log 2 + 2·atanh s.
func squaredRadius(u Float) Float {
	const greatestS = 0.1716 // (√2-1)/(√2+1)
	w := u.Width
	// Adding this to an encoding moves √½ to 1, after which the exponent is e.
	offset := w.Bits(1) - w.Bits(w.Round(math.Sqrt2/2))
	shifted := IAdd(Bits(u), offset)
	e, m := NormalExponent(FromBits(shifted)), FromBits(IAdd(And(shifted, w.FractionMask()), w.Bits(1)-offset))
	s := Div(Sub(m, 1), Add(m, 1))
	p := polynomial(Mul(s, s), fit.Minimax{Of: "-4*atanh(sqrt(x))/sqrt(x)", Weight: "0.25", Hi: greatestS * greatestS, Terms: ByWidth(w, 4, 8)})
	return FMA(e, -2*math.Ln2, Mul(s, p))
}

// coordinate returns radius·sin(t·π/2), with the given sign.
func (p normalPair) coordinate(t Float, sign Int) Float {
	const ratio = "sinpi(sqrt(x)/2)/sqrt(x)"
	sineOverT := polynomial(Mul(t, t), fit.Minimax{Of: ratio, Weight: "1/(" + ratio + ")", Hi: 1, Terms: ByWidth(t.Width, 5, 9)})
	return MulSign(Mul(p.radius, Mul(t, sineOverT)), FromBits(sign))
}
