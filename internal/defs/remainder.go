package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func (Catalog) Mod() *Function {
	return define(Function{
		Name: "Mod", Family: ExactFamily, Device: "fmod", Doc: "the remainder x - n*y, where n is x/y rounded toward zero",
		Body: binary(mod), IntegerForm: integerMod(), Exact: "fmod(x, y)",
		Special: []string{"Mod(x, ±Inf) = x for finite x", "Mod(±Inf, y) = NaN", "Mod(x, ±0) = NaN", "Mod(-4, 2) = -0"},
	})
}

func (Catalog) Remainder() *Function {
	return define(Function{
		Name: "Remainder", Family: ExactFamily, Device: "remainder", Doc: "the remainder x - n*y, where n is x/y rounded to even",
		Body:    binary(func(x, y Float) Float { rem, _ := remquo(x, y); return rem }),
		Exact:   "remainder(x, y)",
		Special: []string{"Remainder(x, ±Inf) = x for finite x", "Remainder(±Inf, y) = NaN", "Remainder(x, ±0) = NaN"},
	})
}

func (Catalog) Remquo() *Function {
	return define(Function{
		Name: "Remquo", Family: ExactFamily, Device: "remquo remquo2",
		Doc: "the remainder x - n*y, where n is x/y rounded to even, and the low 7 bits of |n| with the sign of x/y",
		Body: func(c *Call) {
			rem, quo := remquo(c.Float("x"), c.Float("y"))
			c.SetFloat("rem", rem)
			c.SetInt("quo", Int32, quo)
		},
		Exact: "remainder(x, y), quo(x, y)",
		Special: []string{
			"Remquo(x, ±Inf) = x, 0 for finite x", "Remquo(±Inf, y) = NaN, 0", "Remquo(x, ±0) = NaN, 0",
			"Remquo(x, y) = NaN, 0 if either is NaN", "Remquo(-5, 2) = -1, -2", "Remquo(-4, 2) = -0, -2",
		},
	})
}

// quotientBits is how many low bits of the quotient Remquo gives.
const quotientBits = 7

// mod turns the signed rest of a [division] into one in [0, b). Every step here and below is exact.
func mod(x, y Float) Float {
	d := divide(x, y)
	return d.remainder(Select(Less(d.rest, 0), Add(d.rest, d.b), d.rest))
}

// remquo moves on to the next multiple of b where the rest of a [division] is over b/2.
func remquo(x, y Float) (Float, Int) {
	d := divide(x, y)
	over := Greater(Abs(Add(d.rest, d.rest)), d.b)
	low := And(ToInt(Select(over, Add(d.n, Copysign(1, d.rest)), d.n)), 1<<quotientBits-1)
	return d.remainder(Select(over, Sub(d.rest, Copysign(d.b, d.rest)), d.rest)),
		ISelect(ILess(Xor(Bits(x), Bits(y)), 0), ISub(0, low), low)
}

// A division is |x| = n·b + rest, exactly, for b = |y|, except that n may lack a multiple of 128.
// The quotient is rounded to a float and then to a whole number, so |rest| may be a little over b/2.
type division struct {
	x, b, n, rest Float
	unusual       Mask // where the quotient is long, or the operands are not regular
	valid         Mask // where x is finite and y is not zero or NaN
	regular       Mask // where y is finite too
}

// divide divides once. While the quotient is short, with two bits fewer than the fraction
// of a float, the rest is exact in one FMA. A longer one is shortened first, on a rare path.
func divide(x, y Float) division {
	a, b := Abs(x), Abs(y)
	d := division{x: x, valid: Less(a, Inf).And(Less(0, b))}
	d.unusual = Less(a, Mul(b, longQuotient(x.Width))).And(Less(b, Inf)).Not()
	d.regular = d.valid.And(Less(b, Inf))

	divisor := Select(d.regular, b, 1)
	operands := RareAll(d.unusual, []Float{shorten(Select(d.regular, a, 0), divisor), divisor}, []Float{a, b})
	a, d.b = operands[0], operands[1]

	d.n = Round(Div(a, d.b), num.ToNearestEven)
	d.rest = FMA(Neg(d.n), d.b, a)
	return d
}

// remainder turns a remainder of |x| into that of x.
func (d division) remainder(rest Float) Float {
	signed := MulSign(rest, d.x)
	return Rare(d.unusual, Select(d.regular, signed, Select(d.valid, d.x, NaN)), signed)
}

// longQuotient is the least quotient that is not short.
func longQuotient(w Width) float64 { return Pow2(w.FractionBits() - 2) }

// shorten takes a multiple of 128·b from a finite a ≥ 0, exactly, and leaves a short quotient.
// For one of up to twice the length, that is a step of long division.
func shorten(a, b Float) Float {
	limit := Mul(b, longQuotient(a.Width))
	oneStep := Select(Less(a, limit), a, lessNearestMultiple(a, limit))
	veryLong := GreaterEq(a, Mul(limit, longQuotient(a.Width)))
	return Rare(veryLong, shortenBySquaring(Max(a, b), b), oneStep)
}

// lessNearestMultiple returns a - n·b, where n is the rounded quotient.
func lessNearestMultiple(a, b Float) Float {
	return FMA(Neg(Round(Div(a, b), num.ToNearestEven)), b, a)
}

// shortenBySquaring is [shorten] for a ≥ 128·b. It leaves about 64·b at most.
// With their mantissas as whole numbers, a = A·2**i and b = M·2**j, so that
//
//	a ≡ (A·2**g mod M) · 2**(j+7)  (mod 128·b),  g = i - j - 7.
//
// The power takes six squarings at most, where long division would take over 40 steps.
func shortenBySquaring(a, b Float) Float {
	bits := a.Width.FractionBits()
	m := modulus{Mul(Mantissa(b), Pow2(bits))}
	g := Max(Sub(Sub(Exponent(a), Exponent(b)), quotientBits), 0) // the limit serves lanes whose result is not used
	rest := m.reduce(m.product(m.reduce(Mul(Mantissa(a), Pow2(bits))), m.powerOfTwo(g)))
	return Scale(rest, Add(Exponent(b), quotientBits-bits))
}

// A modulus is a whole number M in [2**(p-1), 2**p), for a format of p bits. Every whole number
// up to 2**p is a float. A residue is a whole number of magnitude M/2 at most, or a hair more.
type modulus struct{ Float }

// reduce returns the residue of a whole u that is a few times M at most.
func (m modulus) reduce(u Float) Float { return lessNearestMultiple(u, m.Float) }

// product returns a whole number that is congruent to the product of two residues. The quotient of the high
// word by M is about 2**(p-2) at most, so it is rounded by 1/4 at most, and reducing that word leaves 3M/4.
// The low word is at most 2**(p-2). Their sum is thus below 2**p, and exact.
func (m modulus) product(u, v Float) Float {
	uv := twoProduct(u, v)
	return Add(m.reduce(uv.hi), uv.lo)
}

// powerOfTwo returns the residue of 2**g, for a whole g ≥ 0. It starts from the leading bits of g,
// as many as give a power below M/2. For each further bit it squares, and doubles if the bit is set.
func (m modulus) powerOfTwo(g Float) Float {
	w := g.Width
	// The place of the last leading bit is a power of two that leaves g/place under FractionBits-2.
	place := FromBits(And(Bits(Max(Mul(g, 2/float64(w.FractionBits()-2)), 1)), w.Bits(Inf)))
	leading := Round(Div(g, place), num.ToZero)
	power, rest := Scale(1, leading), FMA(Neg(leading), place, g)
	While(func() Mask { return Less(1, place) }, func() {
		place = Mul(place, 0.5)
		set := LessEq(place, rest)
		rest = Select(set, Sub(rest, place), rest)
		power = m.reduce(Mul(m.product(power, power), Select(set, 2, 1)))
	}, &place, &rest, &power)
	return power
}
