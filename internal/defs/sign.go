package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

const keepsNaN = "It changes only the sign bit, of a NaN too."

var _ = define(Function{
	Name: "Abs", Family: ExactFamily, Device: "fabs abs fabsbf16", Doc: "the absolute value of x", Note: keepsNaN,
	Body: unary(Abs), Exact: "abs(x)", CarriesNaN: true,
})

var _ = define(Function{
	Name: "Neg", Family: ExactFamily, Doc: "-x", Note: keepsNaN,
	Body: unary(Neg), Exact: "-x", CarriesNaN: true,
})

var _ = define(Function{
	Name: "Copysign", Family: ExactFamily, Device: "copysign copysignbf16", Doc: "the magnitude of x with the sign of y", Note: keepsNaN,
	Body: binary(Copysign[Float]), Exact: "copysign(x, y)", CarriesNaN: true,
})

var _ = define(Function{
	Name: "Signbit", Family: ExactFamily, Device: "signbit __signbit", Doc: "whether the sign bit of x is set",
	Body:  func(c *Call) { c.SetInt("dst", Bool, Shr(Bits(c.Float("x")), int(c.T.Width())-1)) },
	Exact: "signbit(x)", CarriesNaN: true,
	Special: []string{"Signbit(-0) = true", "Signbit(+0) = false"},
})

var _ = define(Function{
	Name: "NaN", Family: ExactFamily, Device: "nan", Doc: "the positive quiet NaN with as many low bits of payload as fit",
	Body: func(c *Call) {
		w := c.T.Width()
		payload := c.Int("payload", Uint64).To(w)
		c.SetFloat("dst", FromBits(Or(And(payload, w.FractionMask()), w.Bits(NaN))))
	},
	Exact: "nan", CarriesNaN: true,
})
