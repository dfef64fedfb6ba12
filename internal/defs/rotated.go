package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// Exchange swaps the parts of a complex number.
func (Catalog) Exchange() *Function {
	return define(Function{
		Name: "Exchange", Family: InternalFamily, T: complexTypes, Body: complexUnary(exchanged), Exact: "xi, xr", CarriesNaN: true,
	})
}

func exchanged(z Complex) Complex { return Complex{Re: z.Im, Im: z.Re} }

// defineRotated defines -i·g(iz), for an odd g that is real on the real axis. That is g with the
// parts of its argument and of its result exchanged.
func defineRotated(f Function, g *Function) *Function {
	f.RotationOf = g
	return defineByParts(f, func(z Complex) Complex {
		t := ByWidth(z.Re.Width, Complex64, Complex128)
		parts := g.Instance(Variant{T: t}).Apply(z.Im.Node, z.Re.Node)
		return Complex{Re: Float{Node: parts[1]}, Im: Float{Node: parts[0]}}
	})
}
