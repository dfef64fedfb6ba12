package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var everyFloat = &Types{Elems: []Elem{Float32, Float64, Float16, BFloat16, Float8E4M3, Float8E5M2}}

// Bits gives the encoding of a float, and FromBits the float with an encoding.
func (Catalog) Bits() *Function {
	return define(Function{
		Name: "Bits", Family: InternalFamily, T: everyFloat, ReadsNaNSign: true,
		Body: func(c *Call) { c.SetInt("dst", c.T.Encoding(), c.Encoding("x")) },
	})
}

func (Catalog) FromBits() *Function {
	return define(Function{
		Name: "FromBits", Family: InternalFamily, T: everyFloat,
		Body: func(c *Call) { c.SetEncoding("dst", c.Int("bits", c.T.Encoding())) },
	})
}
