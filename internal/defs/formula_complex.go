package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// What formulas need for complex values, beside the public functions. Each step treats the two parts alike, as Go does.

// Complex puts two parts together. Real and Imag take them apart. None changes a bit.
func (Catalog) Complex() *Function {
	return define(Function{
		Name: "Complex", Family: InternalFamily, T: floatTypes, CarriesNaN: true,
		Body: func(c *Call) {
			c.Output("dst", c.T.AsComplex(), Whole([]*Node{c.Float("re").Node, c.Float("im").Node}))
		},
	})
}

func (Catalog) Real() *Function { return definePart("Real", func(z Complex) Float { return z.Re }) }
func (Catalog) Imag() *Function { return definePart("Imag", func(z Complex) Float { return z.Im }) }

func definePart(name string, part func(z Complex) Float) *Function {
	return define(Function{
		Name: name, Family: InternalFamily, T: complexTypes, CarriesNaN: true,
		Body: func(c *Call) { c.Output("dst", c.T.Part(), part(c.Complex("x")).Node) },
	})
}

func complexAdd() *Function {
	return onComplex(Function{Name: "CAdd", Commutes: true, Body: partByPart(Add[Float, Float])})
}

func complexSub() *Function {
	return onComplex(Function{Name: "CSub", Body: partByPart(Sub[Float, Float])})
}

func complexNeg() *Function {
	return onComplex(Function{Name: "CNeg", CarriesNaN: true, Body: complexUnary(func(z Complex) Complex { return eachPart(z, Neg) })})
}

func complexEqual() *Function {
	return onComplex(Function{Name: "CEqual", Body: func(c *Call) {
		x, y := c.Complex("x"), c.Complex("y")
		c.SetBool("dst", Equal(x.Re, y.Re).And(Equal(x.Im, y.Im)))
	}})
}

func complexSelect() *Function {
	return onComplex(Function{Name: "CSelect", CarriesNaN: true, Body: func(c *Call) {
		c.SetComplex("dst", selectComplex(AnyBits(truth(c, "condition"), 1), c.Complex("x"), c.Complex("y")))
	}})
}

func onComplex(f Function) *Function {
	f.Family, f.T = InternalFamily, complexTypes
	return define(f)
}

// partByPart returns the body that applies an operation to the real parts, and to the imaginary ones.
func partByPart(operation func(x, y Float) Float) func(*Call) {
	return complexBinary(func(x, y Complex) Complex {
		return eachPart(Complex{Re: operation(x.Re, y.Re), Im: operation(x.Im, y.Im)}, Canonical)
	})
}
