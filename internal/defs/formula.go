package defs

import (
	"sync"

	. "github.com/devmath-go/devmath/internal/ir"
)

// What formulas need beside the public functions.

func init() {
	defineComparison("Less", Less[Float, Float])
	defineComparison("LessEq", LessEq[Float, Float])
	defineComparison("Equal", Equal[Float, Float])
	define(Function{Name: "Select", Family: InternalFamily, T: floatTypes, CarriesNaN: true, Body: func(c *Call) {
		c.SetFloat("dst", Select(AnyBits(truth(c, "condition"), 1), c.Float("x"), c.Float("y")))
	}})

	internal("And", Bool, func(c *Call) { c.SetInt("dst", Bool, And(truth(c, "x"), truth(c, "y"))) })
	internal("Or", Bool, func(c *Call) { c.SetInt("dst", Bool, Or(truth(c, "x"), truth(c, "y"))) })
	internal("Not", Bool, func(c *Call) { c.SetInt("dst", Bool, Xor(truth(c, "x"), 1)) })
}

// FillFunction sets every element to a scalar.
var FillFunction = define(Function{
	Name: "Fill", Family: InternalFamily, T: floatTypes,
	Body: func(c *Call) { c.SetFloat("dst", c.Scalar("c")) },
})

func defineComparison(name string, holds func(x, y Float) Mask) {
	define(Function{
		Name: name, Family: InternalFamily, T: floatTypes,
		Body: func(c *Call) { c.SetBool("dst", holds(c.Float("x"), c.Float("y"))) },
	})
}

// Truth is the type as which kernels read a bool: the byte 0 or 1.
const Truth = Class

func truth(c *Call, name string) Int { return Int{Node: c.Input(name, Truth)} }

// internal defines a function of one type that is not public.
func internal(name string, t Elem, body func(*Call)) *Function {
	return define(Function{Name: name, Family: InternalFamily, T: &Types{Elems: []Elem{t}}, Body: body})
}

var byName = sync.OnceValue(func() map[string]*Function {
	named := map[string]*Function{}
	for _, f := range functions {
		named[f.Name] = f
	}
	return named
})

// Named returns the function that a user or a tool has named, or nil.
func Named(name string) *Function { return byName()[name] }
