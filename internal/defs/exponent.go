package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func (Catalog) Logb() *Function {
	return define(Function{
		Name: "Logb", Family: ExactFamily, Device: "logb", Doc: "the binary exponent of x",
		Body: func(c *Call) {
			x := c.Float("x")
			edge := Select(Equal(x, 0), -Inf, Canonical(Abs(x)))
			c.SetFloat("dst", Rare(notNormal(x, c.T), Select(zeroOrNotFinite(x), edge, Exponent(x)), NormalExponent(x)))
		},
		Exact:   "when(x != 0 && abs(x) < inf, exponent(x), log2(abs(x)))",
		Special: []string{"Logb(±0) = -Inf", "Logb(±Inf) = +Inf", "Logb(NaN) = NaN"},
	})
}

func (Catalog) Ilogb() *Function {
	return define(Function{
		Name: "Ilogb", Family: ExactFamily, Device: "ilogb", Doc: "the binary exponent of x",
		Body: func(c *Call) {
			x := c.Float("x")
			normal := ISub(Shr(Bits(Abs(x)), x.Width.FractionBits()), x.Width.MaxExp())
			limit := ISelect(Equal(x, 0), math.MinInt32, math.MaxInt32)
			c.SetInt("dst", Int32, RareInt(notNormal(x, c.T), ISelect(zeroOrNotFinite(x), limit, ToInt(Exponent(x))), normal))
		},
		Exact:   "when(x == 0, -0x1p31, when(abs(x) < inf, exponent(x), 0x1p31-1))",
		Special: []string{"Ilogb(±0) = -2147483648", "Ilogb(±Inf) = 2147483647", "Ilogb(NaN) = 2147483647"},
	})
}

func (Catalog) Frexp() *Function {
	return define(Function{
		Name: "Frexp", Family: ExactFamily, Device: "frexp", Doc: "the fraction, of magnitude in [1/2, 1), and the power of two whose product is x",
		Body: func(c *Call) {
			x := c.Float("x")
			parts := RareAll(zeroOrNotFinite(x), []Float{Canonical(x), x.Const(0)},
				[]Float{Copysign(Mul(Mantissa(x), 0.5), x), Add(Exponent(x), 1)})
			c.SetFloat("frac", parts[0])
			c.SetInt("exp", Int32, ToInt(parts[1]))
		},
		Exact:   "when(x != 0 && abs(x) < inf, x/exp2(exponent(x)+1), x), when(x != 0 && abs(x) < inf, exponent(x)+1, 0)",
		Special: []string{"Frexp(±0) = ±0, 0", "Frexp(±Inf) = ±Inf, 0", "Frexp(NaN) = NaN, 0"},
	})
}

func (Catalog) Ldexp() *Function {
	return define(Function{
		Name: "Ldexp", Family: ExactFamily, Device: "ldexp scalbn scalbln", Doc: "x * 2**n",
		I:      &Types{"I", signedTypes.Constraint, signedTypes.Elems},
		Body:   func(c *Call) { c.SetFloat("dst", ldexp(c.Float("x"), c.Int("n", TypeI))) },
		Single: func(c *Call) { c.SetFloat("dst", singleLdexp(c.Float("x"), c.Int("n", TypeI))) },
		MaxULP: 0.5, Exact: "x * exp2(max(-9999, min(n, 9999)))",
	})
}

func (Catalog) Scalb() *Function {
	return define(Function{
		Name: "Scalb", Family: ExactFamily, Device: "scalb", Doc: "x * 2**n, where n is y rounded to the nearest even whole number",
		Body:   binary(scalb),
		MaxULP: 0.5, Exact: "x * exp2(when(abs(y) < inf, max(-9999, min(rint_roundeven(y), 9999)), y))",
		Special: []string{"Scalb(±0, +Inf) = NaN", "Scalb(±Inf, -Inf) = NaN", "Scalb(1, 2.5) = 4"},
	})
}

// beyondAnyScale is a power of two that takes every finite number out of range.
const beyondAnyScale = 4096

func ldexp(x Float, n Int) Float {
	return Canonical(Scale(x, ToFloat(IMin(IMax(n, -beyondAnyScale), beyondAnyScale).To(x.Width))))
}

// singleLdexp takes one product where 2**n is a normal number.
func singleLdexp(x Float, n Int) Float {
	w := x.Width
	power := FromBits(Shl(IAdd(n.To(w), w.MaxExp()), w.FractionBits()))
	isNormal := ULess(ISub(n, w.MinExp()), w.MaxExp()-w.MinExp()+1)
	return Rare(isNormal.Not(), ldexp(x, n), RarelyNaN(Mul(x, power)))
}

// zeroOrNotFinite takes one comparison: less 1, the encoding of zero wraps around to the largest of all.
func zeroOrNotFinite(x Float) Mask { return ULess(ISub(Bits(Abs(x)), 1), x.Width.Bits(Inf)-1).Not() }

func scalb(x, y Float) Float {
	scaled := Scale(x, Round(Clamp(y, -beyondAnyScale, beyondAnyScale), num.ToNearestEven))
	unusual := Beyond(y, Inf).Or(IsNaN(x))
	// For an infinite y, 2**y is Max(0, y).
	return Rare(unusual, Canonical(Mul(x, Max(0, y))), scaled)
}
