package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "IsNaN", Family: ExactFamily, Device: "isnan __isnan", Doc: "whether x is a NaN",
	Body:    func(c *Call) { c.SetBool("dst", IsNaN(c.Float("x"))) },
	Exact:   "x != x",
	Typical: []Range{{Lo: -10, Hi: 10}},
})
