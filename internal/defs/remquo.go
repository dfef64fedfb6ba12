package defs

import (
	"math"
	"math/rand/v2"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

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
	Typical: []Range{{Lo: -1000, Hi: 1000}, {Lo: 0.1, Hi: 10}},
	Hard: func(r *rand.Rand, w Width) []float64 {
		y := w.Round(oneOf(r, float64(1+r.IntN(99)), magnitude(r, w.MinExp()-w.FractionBits(), w.MaxExp())))
		n := math.Round(magnitude(r, 0, w.FractionBits()+12)) / 2
		return []float64{eitherSign(r, oneOf(r, n*y, near(r, n*y, 16))), eitherSign(r, y)}
	},
})

const quotientBits = 7

// remquo divides once: while the quotient n is short, x - n·y is exact in one FMA.
func remquo(x, y Float) (Float, Int) {
	w := x.Width
	a, b := Abs(x), Abs(y)
	valid := Less(a, Inf).And(Less(0, b))
	unusual := Less(a, Mul(b, Pow2(shortQuotientBits(w)))).And(Less(b, Inf)).Not()
	regular := valid.And(Less(b, Inf))
	divisor := Select(regular, b, 1)
	short := RareAll(unusual, []Float{shorten(Select(regular, a, 0), divisor), divisor}, []Float{a, b})
	a, b = short[0], short[1]

	// Rounding the quotient twice can leave it one step from the nearest.
	n := Round(Div(a, b), num.ToNearestEven)
	rest := FMA(Neg(n), b, a)
	n = Select(Greater(Abs(Add(rest, rest)), b), Add(n, Copysign(1, rest)), n)
	rem := MulSign(FMA(Neg(n), b, a), x)

	low := And(ToInt(n), 1<<quotientBits-1)
	quo := ISelect(ILess(Xor(Bits(x), Bits(y)), 0), ISub(0, low), low)
	return Rare(unusual, Select(regular, rem, Select(valid, x, NaN)), rem), quo
}

func shortQuotientBits(w Width) int { return w.FractionBits() - 2 }

// shorten subtracts multiples of 128·b from a, exactly, until the quotient is short.
func shorten(a, b Float) Float {
	bits := shortQuotientBits(a.Width)
	long := func(rest []Float) Mask { return GreaterEq(Abs(rest[0]), Mul(b, Pow2(bits))) }
	return While([]Float{a}, long, func(rest []Float) []Float {
		gap := Sub(Exponent(rest[0]), Exponent(b))
		multiple := Scale(b, Max(Sub(gap, bits), quotientBits))
		return []Float{FMA(Neg(Round(Div(rest[0], multiple), num.ToNearestEven)), multiple, rest[0])}
	})[0]
}
