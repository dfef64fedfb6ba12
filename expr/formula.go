package expr

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

// A Formula collects inputs, steps and outputs while [Compile] runs.
type Formula struct {
	graph           *formula.Graph   // nil once it is compiled; the first field, as devmathgen reaches it by a cast
	names           map[string]Value // of the ports; a table has the zero Value
	tables          map[string]Lookup
	entries         map[formula.ConstantTable]*defs.Instance
	steps           int
	stepsBeforeLoop int // the outermost that is open
	// The functions of its steps, and their kernels.
	functions map[*defs.Function]bool
	library   kernel.Library
}

// The limits of a formula, on the CPU and the GPU alike. [Compile] refuses one as soon as it passes them.
const (
	// MaxSteps is the most calls of this package's functions. Those that are alike count once.
	MaxSteps = 1 << 16
	// MaxPorts is the most inputs, parameters and outputs together.
	MaxPorts = 1 << 12
)

// A Value stands for what a step of a formula computes.
type Value struct {
	node    *formula.Node // the first field, as devmathgen reaches it by a cast
	formula *Formula
	// A Go constant has no formula, and no type yet.
	constant   *formula.Number
	onlyOutput bool // as a ColumnSum is
}

// Formula returns the formula that v belongs to, for a function that takes only values and needs a [Constant].
func (v Value) Formula() *Formula { return v.formula }

// Require ends [Compile] with an error unless v has the type T.
func Require[T Element](v Value) {
	if f, e := formulaOf("Require", []Value{v}), formula.ElemOf[T](); f.nodeOf("Require", v).Elem != e {
		refuse("an operand is %s, but must be %s", v.node.Elem, e)
	}
}

// An Operand is a [Value], or a constant, which takes the type that its place asks for.
type Operand interface{ Value | Number | ~bool }

// Number is the types that a constant can be given as: all of Go's numbers, and the floats of package num.
type Number interface {
	num.Number | num.Complex | ~int | ~uint | ~uintptr
}

// Element is the types that a value can have. A [num.Class] is a uint8.
type Element interface {
	num.Number | num.Complex | ~bool
}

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
func Constant[T Element, V Number](f *Formula, v V) Value {
	return Value{formula: f, node: f.constant("Constant", formula.ElemOf[T](), formula.NumberOf(v))}
}

// Output declares a slice that receives v. It has one value for each element; for each row if v does not vary
// along a row; for each column if v is a [ColumnSum]; and just one if v comes from reductions over the rows.
func (f *Formula) Output(name string, v Value) {
	f.declare(name)
	f.names[name], v.onlyOutput = v, false
	n := f.nodeOf("output "+name, v)
	if n.Shape == formula.Uniform && n.Level == 0 {
		refuse("output %s depends on no slice, other than a table, and on no position: nothing gives its length", name)
	}
	if n.InLoop() {
		refuse("output %s changes with the rounds of a loop: make it part of the state", name)
	}
	f.graph.Output(name, n)
}

func (f *Formula) input(name string, e ir.Elem, s formula.Shape) Value {
	f.declare(name)
	f.names[name] = Value{formula: f, node: f.graph.Input(name, e, s)}
	return f.names[name]
}

func (f *Formula) declare(name string) {
	f.checkOpen(name)
	if _, declared := f.names[name]; declared {
		refuse("the name %q is declared twice", name)
	}
	if len(f.names) == MaxPorts {
		refuse("%s: the formula has more than %d inputs, parameters and outputs", name, MaxPorts)
	}
	f.names[name] = Value{}
}

func (f *Formula) checkOpen(user string) {
	if f == nil || f.graph == nil {
		refuse("%s: the formula is not being compiled", user)
	}
}

func (f *Formula) nodeOf(user string, v Value) *formula.Node {
	switch {
	case v.constant != nil:
		refuse("%s: the constant %v has no type", user, v.constant)
	case v.formula == nil:
		refuse("%s: a Value was never set", user)
	case v.formula != f:
		refuse("%s: a Value belongs to another formula", user)
	case v.onlyOutput:
		refuse("%s: a ColumnSum can only be an output", user)
	case f.graph != nil && f.graph.Escaped(v.node):
		refuse("%s: a Value from inside a loop is used after it: make it part of the state", user)
	}
	return v.node
}
