package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "IntAbs", Family: ExactFamily, Device: "abs labs llabs", Doc: "the absolute value of x", Note: "The least integer is returned as it is.",
	T: signedTypes,
	Body: func(c *Call) {
		x := c.Int("x", TypeT)
		c.SetInt("dst", TypeT, IMax(x, ISub(0, x)))
	},
	Exact: "abs(x)",
})

var _ = define(Function{
	Name: "IntMax", Family: ExactFamily, Device: "max llmax umax ullmax", Doc: "the larger of x and y",
	T: integerTypes, Body: inIntegerOrder(IMax[Int, Int]), Exact: "max(x, y)",
})

var _ = define(Function{
	Name: "IntMin", Family: ExactFamily, Device: "min llmin umin ullmin", Doc: "the smaller of x and y",
	T: integerTypes, Body: inIntegerOrder(IMin[Int, Int]), Exact: "min(x, y)",
})

// inIntegerOrder flips the top bit of unsigned integers, which gives them the order of signed ones.
func inIntegerOrder(pick func(a, b Int) Int) func(*Call) {
	return func(c *Call) {
		ordered := func(i Int) Int {
			if c.T.Unsigned() {
				return Xor(i, i.Width.SignBit())
			}
			return i
		}
		c.SetInt("dst", TypeT, ordered(pick(ordered(c.Int("x", TypeT)), ordered(c.Int("y", TypeT)))))
	}
}
