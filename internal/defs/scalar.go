package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func init() {
	arithmetic := func(op func(x, c Float) Float) func(x, c Float) Float {
		return func(x, c Float) Float { return RarelyNaN(op(x, c)) }
	}
	defineScalar("Add", arithmetic(Add[Float, Float]), Function{Doc: "x + c", Exact: "x + c", MaxULP: 0.5})
	defineScalar("Mul", arithmetic(Mul[Float, Float]), Function{Doc: "x * c", Exact: "x * c", MaxULP: 0.5})
	defineScalar("Div", arithmetic(Div[Float, Float]), Function{Doc: "x / c", Exact: "x / c", MaxULP: 0.5})
	defineScalar("Pow", pow, Function{
		Doc: "x**c", Exact: "pow(x, c)", MaxULP: 1, KeepsExact: true,
		// A second copy of so long a kernel would save little.
		plan: func(v Variant) *Plan {
			plan := &Plan{}
			y := plan.scratch(v.T)
			plan.add(Named("Fill").Instance(v), y, "c")
			plan.add(powFunction.Instance(v), "dst", "x", y)
			return plan
		},
	})
}

// defineScalar adds the form of a function whose second operand is one value for all elements.
func defineScalar(name string, op func(x, c Float) Float, f Function) {
	f.Name, f.Family, f.T, f.Note = name+"Scalar", ScalarFamily, floatTypes, "It has the bits of ["+name+"]."
	f.Body = func(c *Call) { c.SetFloat("dst", op(c.Float("x"), c.Scalar("c"))) }
	define(f)
}
