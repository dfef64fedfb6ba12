package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// The arithmetic of formulas on integers. It is Go's, and has a result where Go would panic.

const wraps = "The result wraps, as in Go."

func integerAdd() *Function {
	return define(commuting(onIntegers("IntAdd", wraps, signless(IAdd[Int, Int]))))
}

func integerSub() *Function { return define(onIntegers("IntSub", wraps, signless(ISub[Int, Int]))) }

func integerMul() *Function {
	return define(commuting(onIntegers("IntMul", wraps, signless(IMul[Int, Int]))))
}

func integerDiv() *Function {
	return define(onIntegers("IntDiv",
		"Their quotient is rounded toward zero, as in Go. It is 0 if y is, and the least integer over -1 is itself.", quotientAs))
}

func integerMod() *Function {
	return define(onIntegers("IntMod",
		"Their remainder is Go's x % y, and is x if y is 0.", func(e Elem, i, j Int) Int { return ISub(i, IMul(quotientAs(e, i, j), j)) }))
}

func integerNeg() *Function {
	return define(Function{
		Name: "IntNeg", Family: InternalFamily, T: integerTypes, Note: wraps,
		Body: func(c *Call) { c.SetInt("dst", TypeT, ISub(0, c.Int("x", TypeT))) },
	})
}

func integerClamp() *Function {
	return define(Function{
		Name: "IntClamp", Family: InternalFamily, T: integerTypes,
		Body: func(c *Call) {
			x, lo, hi := inSignedOrder(c, "x"), inSignedOrder(c, "lo"), inSignedOrder(c, "hi")
			c.SetInt("dst", TypeT, flipIfUnsigned(c.T, IMin(IMax(x, lo), hi)))
		},
	})
}

func (Catalog) Shl() *Function { return defineShift("Shl", ShlBy, ShlBy) }
func (Catalog) Shr() *Function { return defineShift("Shr", SarBy, ShrBy) }

func onIntegers(name, note string, operation func(e Elem, i, j Int) Int) Function {
	return Function{Name: name, Family: InternalFamily, T: integerTypes, Note: note, Body: func(c *Call) {
		c.SetInt("dst", TypeT, operation(c.T, c.Int("x", TypeT), c.Int("y", TypeT)))
	}}
}

func commuting(f Function) Function {
	f.Commutes = true
	return f
}

// signless adapts an operation that is the same for signed and unsigned integers.
func signless(operation func(i, j Int) Int) func(Elem, Int, Int) Int {
	return func(_ Elem, i, j Int) Int { return operation(i, j) }
}

// quotientAs returns i/j, as integers of type e.
func quotientAs(e Elem, i, j Int) Int {
	if e.Unsigned() {
		return UDiv(i, j)
	}
	return IDiv(i, j)
}

// defineShift adds a shift whose count is unsigned, and as wide as what it shifts.
func defineShift(name string, signed, unsigned func(i, count Int) Int) *Function {
	return define(Function{Name: name, Family: InternalFamily, T: integerTypes, Body: func(c *Call) {
		shift := signed
		if c.T.Unsigned() {
			shift = unsigned
		}
		c.SetInt("dst", TypeT, shift(c.Int("x", TypeT), c.Int("n", c.T.AsUnsigned())))
	}})
}

var everyInteger = []Elem{Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64}

// IntConvert converts between integers as Go does. It extends the sign of a signed one, and keeps the low bits.
func (Catalog) IntConvert() *Function {
	return define(Function{
		Name: "IntConvert", Family: InternalFamily, T: &Types{Elems: everyInteger}, I: &Types{Elems: everyInteger},
		Admits: func(v Variant) bool { return v.T != v.I },
		Body: func(c *Call) {
			x := Int{Node: c.Input("x", TypeI)}
			switch {
			case c.T.Width() == W32: // the store cuts it
			case c.I == Uint32:
				x = x.ZeroExtend()
			default:
				x = x.To(W64)
			}
			c.SetInt("dst", TypeT, x)
		},
	})
}

// InFormula returns the instance that a formula calls for a variant, or nil if there is none.
func (f *Function) InFormula(v Variant) *Instance {
	switch {
	case f.IntegerForm != nil && v.T.Kind() == KindInt:
		f = f.IntegerForm
	case f.ComplexForm != nil && v.T.Parts() == 2:
		f = f.ComplexForm
	}
	return f.Instance(v)
}
