package defs

import (
	"slices"

	. "github.com/devmath-go/devmath/internal/ir"
)

// What formulas need beside the public functions: conditions here, and arithmetic on integers in formula_integer.go.

func (Catalog) Equal() *Function {
	f := comparison("Equal", withBool(ordered()), Equal[Float, Float], func(_ Elem, i, j Int) Mask { return IEqual(i, j) })
	f.ComplexForm = complexEqual()
	return define(f)
}

func (Catalog) Less() *Function {
	return define(comparison("Less", ordered(), Less[Float, Float], lessAs))
}

func (Catalog) LessEq() *Function {
	return define(comparison("LessEq", ordered(), LessEq[Float, Float], func(e Elem, i, j Int) Mask { return lessAs(e, j, i).Not() }))
}

func (Catalog) Select() *Function {
	return define(Function{
		Name: "Select", Family: InternalFamily, T: &Types{Elems: withBool(numbers)}, CarriesNaN: true,
		Body: choose, ComplexForm: complexSelect(),
	})
}

func (Catalog) And() *Function { return defineLogic("And", And[Int]) }
func (Catalog) Or() *Function  { return defineLogic("Or", Or[Int]) }
func (Catalog) Xor() *Function { return defineLogic("Xor", Xor[Int]) }

func (Catalog) Not() *Function {
	return define(Function{Name: "Not", Family: InternalFamily, T: logicTypes(), Body: func(c *Call) {
		c.SetInt("dst", TypeT, complement(c.T, intOrTruth(c, "x")))
	}})
}

func ordered() []Elem { return slices.Concat(realTypes.Elems, integerTypes.Elems) }

func logicTypes() *Types { return &Types{Elems: withBool(integerTypes.Elems)} }

// withBool puts bool last, as the first instance of a function shows which of its operands have the type T.
func withBool(elems []Elem) []Elem { return slices.Concat(elems, []Elem{Bool}) }

// Fill sets every element to a scalar.
func (Catalog) Fill() *Function {
	return define(Function{
		Name: "Fill", Family: InternalFamily, T: floatTypes,
		Body: func(c *Call) { c.SetFloat("dst", c.Scalar("c")) },
	})
}

func comparison(name string, elems []Elem, ofFloats func(x, y Float) Mask, ofInts func(e Elem, i, j Int) Mask) Function {
	return Function{Name: name, Family: InternalFamily, T: &Types{Elems: elems}, Body: func(c *Call) {
		if c.T.Kind() == KindFloat {
			c.SetBool("dst", ofFloats(c.Float("x"), c.Float("y")))
		} else {
			c.SetBool("dst", ofInts(c.T, intOrTruth(c, "x"), intOrTruth(c, "y")))
		}
	}}
}

// lessAs reports whether i < j, as integers of type e.
func lessAs(e Elem, i, j Int) Mask {
	if e.Unsigned() {
		return ULess(i, j)
	}
	return ILess(i, j)
}

// choose is the body of Select. It passes on the bits of an operand as they are.
func choose(c *Call) {
	condition := truth(c, "condition")
	switch holds := AnyBits(condition, 1); {
	case c.T == Bool:
		c.SetInt("dst", TypeT, Or(And(condition, truth(c, "x")), And(complement(Bool, condition), truth(c, "y"))))
	case c.T.Lane().Kind == KindFloat:
		c.SetFloat("dst", Select(holds, c.Float("x"), c.Float("y")))
	default:
		c.SetInt("dst", TypeT, ISelect(holds, c.Int("x", TypeT), c.Int("y", TypeT)))
	}
}

// defineLogic adds an operation on each bit of two integers, or on two bools.
func defineLogic(name string, operation func(i, j Int) Int) *Function {
	return define(Function{Name: name, Family: InternalFamily, T: logicTypes(), Commutes: true, Body: func(c *Call) {
		c.SetInt("dst", TypeT, operation(intOrTruth(c, "x"), intOrTruth(c, "y")))
	}})
}

// complement flips the one bit of a bool, or every bit of an integer.
func complement(e Elem, i Int) Int {
	if e == Bool {
		return Xor(i, 1)
	}
	return Xor(i, -1)
}

// Truth is the type as which kernels read a bool: the byte 0 or 1.
const Truth = Class

func truth(c *Call, name string) Int { return Int{Node: c.Input(name, Truth)} }

// intOrTruth declares an input of type T, which is an integer or a bool.
func intOrTruth(c *Call, name string) Int {
	if c.T == Bool {
		return truth(c, name)
	}
	return c.Int(name, TypeT)
}

// internal defines a function of one type that is not public.
func internal(name string, t Elem, body func(*Call)) *Function {
	return define(Function{Name: name, Family: InternalFamily, T: &Types{Elems: []Elem{t}}, Body: body})
}
