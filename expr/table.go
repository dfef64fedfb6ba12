package expr

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Lookup is a table that a formula has declared, for [Gather] to read.
type Lookup struct {
	formula *Formula
	port    int
}

// Table declares a slice of any length, which has nothing to do with the rows and columns of a run.
// Each run gives it with [Slice]. It may be empty, and may overlap inputs, but no output.
func Table[T Element](f *Formula, name string) Lookup {
	f.declare(name)
	f.tables[name] = Lookup{f, f.graph.Table(name, formula.ElemOf[T]())}
	return f.tables[name]
}

// Gather returns entry i of a table. Where the table has no such entry, it reads nothing and returns otherwise.
// The index may have any integer type. Either result keeps its bits, even those of a NaN.
func Gather[I, O Operand](t Lookup, i I, otherwise O) Value {
	f := t.formula
	if f == nil {
		refuse("Gather: the table was never declared")
	}
	f.checkOpen("Gather")
	e := f.graph.Ports[t.port].Elem
	index, other := f.operand("Gather", valueOf(i), ir.Int64), f.operand("Gather", valueOf(otherwise), e)
	if index.Elem.Kind() != ir.KindInt || index.Elem == ir.Bool {
		refuse("Gather: the index is %s, but must be an integer", index.Elem)
	}
	if other.Elem != e {
		refuse("Gather: otherwise is %s, but the table is %s", other.Elem, e)
	}
	before := len(f.graph.Nodes)
	n := f.graph.Gather(t.port, index, other)
	f.countStep("Gather", before)
	return Value{formula: f, node: n}
}

// operand returns the node of a value, or makes one of the given type for a constant.
func (f *Formula) operand(user string, v Value, ifConstant ir.Elem) *formula.Node {
	if v.constant != nil {
		return f.constant(user, ifConstant, *v.constant)
	}
	return f.nodeOf(user, v)
}
