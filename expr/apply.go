package expr

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

func valueOf[A Operand](a A) Value {
	switch a := any(a).(type) {
	case float64:
		return Value{constant: &a}
	case int:
		return valueOf(float64(a))
	}
	return any(a).(Value)
}

// apply is every function whose types follow from its operands.
func apply(name string, mode num.Rounding, args ...Value) []Value {
	function, f := defs.Named(name), formulaOf(name, args)
	types := map[string]ir.Elem{}
	for i, p := range function.Instances()[0].Inputs() {
		if args[i].constant == nil {
			types[p.Decl] = cmp.Or(types[p.Decl], f.nodeOf(name, args[i]).Elem)
		}
	}
	v := ir.Variant{T: types[string(ir.TypeT)], Mode: mode}
	if len(function.T.Elems) == 1 {
		v.T = function.T.Elems[0]
	}
	if function.I != nil {
		v.I = cmp.Or(types[string(ir.TypeI)], function.I.Elems[0])
	}
	if v.T == "" {
		refuse("%s: nothing gives the result a type: make an operand with Constant", name)
	}
	return f.call(function, v, args)
}

// formulaOf returns the formula that the first value among args belongs to.
func formulaOf(name string, args []Value) *Formula {
	i := slices.IndexFunc(args, func(a Value) bool { return a.constant == nil })
	if i < 0 {
		refuse("%s: every operand is a constant: make one with Constant", name)
	}
	f := args[i].formula
	f.nodeOf(name, args[i])
	f.checkOpen(name)
	return f
}

// call adds a step, once it has checked the operands.
func (f *Formula) call(function *defs.Function, v ir.Variant, args []Value) (results []Value) {
	name := function.Name
	if !function.Rounded() {
		v.Mode = function.Rounds
	} else if v.Mode > num.ToPositiveInf {
		refuse("%s: %v", name, operand.NoKernel(v.Mode))
	}
	in := function.Instance(v)
	if in == nil {
		refuse("%s is not defined for %s", name, strings.TrimSuffix(string(v.T+" and "+v.I), " and "))
	}
	nodes := make([]*formula.Node, len(args))
	for i, p := range in.Inputs() {
		if function.Family == defs.InternalFamily && p.Elem == defs.Truth {
			p.Elem = ir.Bool
		}
		if args[i].constant != nil {
			nodes[i] = f.constant(name, p.Elem, *args[i].constant)
		} else if nodes[i] = f.nodeOf(name, args[i]); nodes[i].Elem != p.Elem {
			refuse("%s: operand %d is %s, but must be %s", name, i+1, nodes[i].Elem, p.Elem)
		}
	}
	if function.Reduction != nil && !slices.ContainsFunc(nodes, func(n *formula.Node) bool { return n.Shape == formula.PerElement }) {
		refuse("%s: its operand does not vary along a row", name)
	}
	for _, n := range f.graph.Call(in, nodes...) {
		results = append(results, Value{formula: f, node: n})
	}
	return results
}

func (f *Formula) constant(user string, e ir.Elem, v float64) *formula.Node {
	f.checkOpen(user)
	if e.Kind() == ir.KindFloat {
		return f.graph.Constant(e, e.Format().Bits(v))
	}
	// From 2**53 on, an int may have been rounded on its way here.
	bits := uint64(int64(v)) & (1<<(8*e.Size()) - 1)
	if !(math.Abs(v) < 1<<53) || float64(int64(e.Extend(bits))) != v || v < 0 && e.Unsigned() {
		refuse("%s: the constant %v must be a whole number that %s holds, below 2**53", user, v, e)
	}
	return f.graph.Constant(e, bits)
}
