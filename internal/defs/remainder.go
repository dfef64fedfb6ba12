package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var _ = define(Function{
	Name: "Mod", Family: ExactFamily, Device: "fmod", Doc: "the remainder x - n*y, where n is x/y rounded toward zero",
	Body: binary(mod), Exact: "fmod(x, y)",
	Special: []string{"Mod(x, ±Inf) = x for finite x", "Mod(±Inf, y) = NaN", "Mod(x, ±0) = NaN", "Mod(-4, 2) = -0"},
})

var _ = define(Function{
	Name: "Remainder", Family: ExactFamily, Device: "remainder", Doc: "the remainder x - n*y, where n is x/y rounded to even",
	Body:    binary(func(x, y Float) Float { rem, _ := remquo(x, y); return rem }),
	Exact:   "remainder(x, y)",
	Special: []string{"Remainder(x, ±Inf) = x for finite x", "Remainder(±Inf, y) = NaN", "Remainder(x, ±0) = NaN"},
})

var _ = define(Function{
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

const quotientBits = 7

// A division is |x| = n·b + rest, exactly, but for multiples of 128 in n. The quotient
// was rounded twice, so |rest| may be a little over b/2.
type division struct {
	x, b, n, rest           Float
	unusual, valid, regular Mask
}

// divide divides once: while the quotient is short, the rest is exact in one FMA.
func divide(x, y Float) division {
	a, b := Abs(x), Abs(y)
	d := division{x: x, valid: Less(a, Inf).And(Less(0, b))}
	d.unusual = Less(a, Mul(b, Pow2(shortQuotientBits(x.Width)))).And(Less(b, Inf)).Not()
	d.regular = d.valid.And(Less(b, Inf))
	divisor := Select(d.regular, b, 1)
	short := RareAll(d.unusual, []Float{shorten(Select(d.regular, a, 0), divisor), divisor}, []Float{a, b})
	a, d.b = short[0], short[1]
	d.n = Round(Div(a, d.b), num.ToNearestEven)
	d.rest = FMA(Neg(d.n), d.b, a)
	return d
}

// remainder turns a remainder of |x| into that of x.
func (d division) remainder(rest Float) Float {
	signed := MulSign(rest, d.x)
	return Rare(d.unusual, Select(d.regular, signed, Select(d.valid, d.x, NaN)), signed)
}

func mod(x, y Float) Float {
	d := divide(x, y)
	return d.remainder(Select(Less(d.rest, 0), Add(d.rest, d.b), d.rest))
}

func remquo(x, y Float) (Float, Int) {
	d := divide(x, y)
	over := Greater(Abs(Add(d.rest, d.rest)), d.b)
	low := And(ToInt(Select(over, Add(d.n, Copysign(1, d.rest)), d.n)), 1<<quotientBits-1)
	return d.remainder(Select(over, Sub(d.rest, Copysign(d.b, d.rest)), d.rest)),
		ISelect(ILess(Xor(Bits(x), Bits(y)), 0), ISub(0, low), low)
}

func shortQuotientBits(w Width) int { return w.FractionBits() - 2 }

// shorten subtracts multiples of 128·b from a, exactly, until the quotient is short.
func shorten(a, b Float) Float {
	bits := shortQuotientBits(a.Width)
	rest := a
	While(func() Mask { return GreaterEq(Abs(rest), Mul(b, Pow2(bits))) }, func() {
		gap := Sub(Exponent(rest), Exponent(b))
		multiple := Scale(b, Max(Sub(gap, bits), quotientBits))
		rest = FMA(Neg(Round(Div(rest, multiple), num.ToNearestEven)), multiple, rest)
	}, &rest)
	return rest
}
