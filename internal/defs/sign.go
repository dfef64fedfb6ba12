package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

const keepsNaN = "It changes only the sign bit, of a NaN too."

func (Catalog) Abs() *Function {
	return define(Function{
		Name: "Abs", Family: ExactFamily, Device: "fabs abs fabsbf16", Doc: "the absolute value of x", Note: keepsNaN,
		OwnHalf: true,
		Body:    func(c *Call) { c.SetEncoding("dst", And(c.Encoding("x"), c.T.Format().SignBit()-1)) },
		Exact:   "abs(x)", CarriesNaN: true, IntegerForm: Catalog{}.IntAbs(),
	})
}

func (Catalog) Neg() *Function {
	return define(Function{
		Name: "Neg", Family: ExactFamily, Doc: "-x", Note: keepsNaN,
		OwnHalf: true,
		Body:    func(c *Call) { c.SetEncoding("dst", Xor(c.Encoding("x"), c.T.Format().SignBit())) },
		Exact:   "-x", CarriesNaN: true, IntegerForm: integerNeg(), ComplexForm: complexNeg(),
	})
}

func (Catalog) Copysign() *Function {
	return define(Function{
		Name: "Copysign", Family: ExactFamily, Device: "copysign copysignbf16", Doc: "the magnitude of x with the sign of y", Note: keepsNaN,
		OwnHalf: true,
		Body: func(c *Call) {
			sign := c.T.Format().SignBit()
			c.SetEncoding("dst", Or(And(c.Encoding("x"), ^sign), And(c.Encoding("y"), sign)))
		},
		Exact: "copysign(x, y)", CarriesNaN: true, ReadsNaNSign: true,
	})
}

func (Catalog) Signbit() *Function {
	return define(Function{
		Name: "Signbit", Family: ExactFamily, Device: "signbit __signbit", Doc: "whether the sign bit of x is set",
		OwnHalf: true,
		Body:    func(c *Call) { c.SetInt("dst", Bool, Shr(c.Encoding("x"), c.T.Format().Size-1)) },
		Exact:   "signbit(x)", CarriesNaN: true, ReadsNaNSign: true,
		Special: []string{"Signbit(-0) = true", "Signbit(+0) = false"},
	})
}

func (Catalog) NaN() *Function {
	return define(Function{
		Name: "NaN", Family: ExactFamily, Device: "nan", Doc: "the positive quiet NaN with as many low bits of payload as fit",
		Body: func(c *Call) {
			payload, f := c.Int("payload", Uint64).To(c.T.Width()), c.T.Format()
			c.SetEncoding("dst", Or(And(payload, f.FractionMask()), f.Bits(NaN)))
		},
		OwnHalf: true, Exact: "nan", CarriesNaN: true,
	})
}
