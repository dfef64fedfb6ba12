package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// withScalarForm gives f the form whose second operand is one value, c, for all elements.
func withScalarForm(f Function, types *Types, doc, exact string, operation func(x, c Float) Float) Function {
	f.ScalarForm = define(Function{
		Name: f.Name + "Scalar", Family: ScalarFamily, T: types,
		Doc: doc, Note: "It has the bits of [" + f.Name + "].",
		Exact: exact, MaxULP: f.MaxULP, KeepsExact: f.KeepsExact, PlainCases: f.PlainCases,
		Body: func(c *Call) { c.SetFloat("dst", operation(c.Float("x"), c.Scalar("c"))) },
	})
	return f
}
