package expr

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A Formula collects inputs, steps and outputs while [Compile] runs.
type Formula struct {
	graph *formula.Graph // nil once it is compiled
	names map[string]bool
}

// A Value stands for what a step of a formula computes.
type Value struct {
	formula *Formula
	node    *formula.Node
	// A Go constant has no formula, and no type yet.
	constant *float64
}

// An Operand is a [Value], or a constant, which is rounded to the type that its place asks for.
type Operand interface{ Value | float64 | int }

// Element is the types that a value can have. A uint8 is a [num.Class].
type Element interface{ num.Number | ~bool | ~uint8 }

// Input declares a slice with one value for each element.
func Input[T Element](f *Formula, name string) Value {
	return f.input(name, formula.ElemOf[T](), formula.PerElement)
}

// RowInput declares a slice with one value for each row.
func RowInput[T Element](f *Formula, name string) Value {
	return f.input(name, formula.ElemOf[T](), formula.PerRow)
}

// ColumnInput declares a slice with one value for each column.
func ColumnInput[T Element](f *Formula, name string) Value {
	return f.input(name, formula.ElemOf[T](), formula.PerColumn)
}

// Parameter declares a scalar, which each run gives with [Scalar].
func Parameter[T Element](f *Formula, name string) Value {
	return f.input(name, formula.ElemOf[T](), formula.Uniform)
}

// Constant returns v as a value of type T, for where no other operand gives it a type.
func Constant[T num.Number](f *Formula, v float64) Value {
	return Value{formula: f, node: f.constant("Constant", formula.ElemOf[T](), v)}
}

// Output declares a slice that receives v. It has one value for each element,
// or for each row if v comes only from reductions, row inputs and scalars.
func (f *Formula) Output(name string, v Value) {
	f.declare(name)
	n := f.nodeOf("output "+name, v)
	if n.Shape == formula.Uniform {
		refuse("output %s depends on no slice", name)
	}
	f.graph.Output(name, n)
}

func (f *Formula) input(name string, e ir.Elem, s formula.Shape) Value {
	f.declare(name)
	return Value{formula: f, node: f.graph.Input(name, e, s)}
}

func (f *Formula) declare(name string) {
	f.checkOpen(name)
	if f.names[name] {
		refuse("the name %q is declared twice", name)
	}
	f.names[name] = true
}

func (f *Formula) checkOpen(user string) {
	if f == nil || f.graph == nil {
		refuse("%s: the formula is not being compiled", user)
	}
}

func (f *Formula) nodeOf(user string, v Value) *formula.Node {
	switch {
	case v.formula == nil:
		refuse("%s: a Value was never set", user)
	case v.formula != f:
		refuse("%s: a Value belongs to another formula", user)
	}
	return v.node
}
