package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func init() {
	defineScalarForm(AddFunction, realTypes, "x + c", "x + c", func(x, c Float) Float { return RarelyNaN(Add(x, c)) })
	defineScalarForm(MulFunction, realTypes, "x * c", "x * c", func(x, c Float) Float { return RarelyNaN(Mul(x, c)) })
	defineScalarForm(DivFunction, realTypes, "x / c", "x / c", func(x, c Float) Float { return RarelyNaN(Div(x, c)) })
	defineScalarForm(powFunction, floatTypes, "x**c", "pow(x, c)", pow)
}

// defineScalarForm adds the form of f whose second operand is one value, c, for all elements.
func defineScalarForm(f *Function, types *Types, doc, exact string, operation func(x, c Float) Float) {
	f.ScalarForm = define(Function{
		Name: f.Name + "Scalar", Family: ScalarFamily, T: types, VectorForm: f,
		Doc: doc, Note: "It has the bits of [" + f.Name + "].",
		Exact: exact, MaxULP: f.MaxULP, KeepsExact: f.KeepsExact, PlainCases: f.PlainCases,
		Body: func(c *Call) { c.SetFloat("dst", operation(c.Float("x"), c.Scalar("c"))) },
	})
}
