package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) IntAbs() *Function {
	return define(Function{
		Name: "IntAbs", Family: ExactFamily, Device: "abs labs llabs", Doc: "the absolute value of x", Note: "The least integer is returned as it is.",
		T: signedTypes,
		Body: func(c *Call) {
			x := c.Int("x", TypeT)
			c.SetInt("dst", TypeT, IMax(x, ISub(0, x)))
		},
		Exact: "abs(x)",
	})
}

func (Catalog) IntMax() *Function {
	return define(Function{
		Name: "IntMax", Family: ExactFamily, Device: "max llmax umax ullmax", Doc: "the larger of x and y",
		T: integerTypes, Body: integerExtreme(IMax[Int, Int]), Exact: "max(x, y)",
	})
}

func (Catalog) IntMin() *Function {
	return define(Function{
		Name: "IntMin", Family: ExactFamily, Device: "min llmin umin ullmin", Doc: "the smaller of x and y",
		T: integerTypes, Body: integerExtreme(IMin[Int, Int]), Exact: "min(x, y)",
	})
}

func integerExtreme(pick func(a, b Int) Int) func(*Call) {
	return func(c *Call) {
		c.SetInt("dst", TypeT, flipIfUnsigned(c.T, pick(inSignedOrder(c, "x"), inSignedOrder(c, "y"))))
	}
}

// inSignedOrder declares an input of type T, and returns it after [flipIfUnsigned].
func inSignedOrder(c *Call, name string) Int { return flipIfUnsigned(c.T, c.Int(name, TypeT)) }

// flipIfUnsigned flips the top bit of an unsigned integer, which gives it the order of signed ones, or takes that back.
func flipIfUnsigned(e Elem, i Int) Int {
	if e.Unsigned() {
		return Xor(i, i.Width.SignBit())
	}
	return i
}
