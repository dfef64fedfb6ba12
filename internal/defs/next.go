package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func (Catalog) NextUp() *Function {
	return define(Function{
		Name: "NextUp", Family: ExactFamily, Device: "succ", Doc: "the least value above x",
		Body:  unary(func(x Float) Float { return Rare(Beyond(x, Inf), nextAtInfinity(x, 1), above(Add(x, 0))) }),
		Exact: "when(x == -inf, -0x1p2000, x) + 0x1p-2000", Rounds: num.ToPositiveInf,
		Special: []string{"NextUp(+Inf) = +Inf", "NextUp(NaN) = NaN"},
	})
}

func (Catalog) NextDown() *Function {
	return define(Function{
		Name: "NextDown", Family: ExactFamily, Device: "pred", Doc: "the greatest value below x",
		Body:  unary(func(x Float) Float { return Rare(Beyond(x, Inf), nextAtInfinity(x, -1), Neg(above(Sub(0, x)))) }),
		Exact: "when(x == inf, 0x1p2000, x) - 0x1p-2000", Rounds: num.ToNegativeInf,
		Special: []string{"NextDown(-Inf) = -Inf", "NextDown(NaN) = NaN"},
	})
}

func (Catalog) Nextafter() *Function {
	return define(Function{
		Name: "Nextafter", Family: ExactFamily, Device: "nextafter", Doc: "the next value after x in the direction of y",
		Body: nextafter, OwnHalf: true, Exact: "nextafter(x, y)",
		Special: []string{"Nextafter(x, y) = y for x = y", "Nextafter(0, -0) = -0", "Nextafter(x, y) = NaN if either is NaN"},
	})
}

// above steps up from a finite x other than -0, which the callers turn into +0 by an addition.
// Neighbouring magnitudes have neighbouring encodings, so it adds 1, or -1 where x is negative.
func above(x Float) Float { return FromBits(IAdd(Bits(x), Or(Sar(Bits(x), int(x.Width)-1), 1))) }

// nextAtInfinity steps from an x that is not finite, up for the direction 1 and down for -1.
func nextAtInfinity(x Float, direction float64) Float {
	return Select(Equal(x, -direction*Inf), -direction*x.Width.MaxFinite(), Canonical(x))
}

func nextafter(c *Call) {
	f, from, to := c.T.Format(), c.Encoding("x"), c.Encoding("y")
	x, y := Decode(from, c.T), Decode(to, c.T)
	stepped := ISelect(Less(x, y).Xor(Less(x, 0)), IAdd(from, 1), ISub(from, 1))
	fromZero := Or(And(to, f.SignBit()), 1)
	anywhere := ISelect(Unordered(x, y), f.Bits(NaN), ISelect(Equal(x, y), to, ISelect(Equal(x, 0), fromZero, stepped)))

	// The magnitude grows where this is positive, and shrinks where it is negative. Where it is
	// zero or NaN, as when the product underflows, the general steps above decide.
	outward := Mul(Sub(y, x), x)
	usual := IAdd(from, Or(Sar(Bits(outward), int(x.Width)-1), 1))
	c.SetEncoding("dst", RareInt(Less(0, Abs(outward)).Not(), anywhere, usual))
}
