package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// Count adds a scalar to every element. From a table of 0, 1, 2 and so on, it makes the positions in a tile.
func (Catalog) Count() *Function {
	return define(Function{
		Name: "Count", Family: InternalFamily, T: signedTypes,
		Body: func(c *Call) {
			x := c.Int("x", TypeT)
			first := c.Load(Param{Name: "c", Elem: c.T, Decl: string(TypeT), Scalar: true})
			c.SetInt("dst", TypeT, IAdd(x, Int{Node: first}))
		},
	})
}
