package expr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

func valueOf[A Operand](a A) Value {
	if v, ok := any(a).(Value); ok {
		return v
	}
	return Value{constant: new(formula.NumberOf(a))}
}

// apply is every function whose types follow from its operands. As the
// caller brings the definition and the kernels, a program links only those of the functions that it names.
func apply(function *defs.Function, kernels kernel.Set, mode num.Rounding, args ...Value) []Value {
	name := function.Name
	f := formulaOf(name, args)
	types := map[string]ir.Elem{} // for each type parameter, that of the first value that has it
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
		v.I = cmp.Or(types[string(ir.TypeI)], secondType(function, v.T))
	}
	if v.T == "" {
		refuse("%s: nothing gives the result a type: make an operand with Constant", name)
	}
	return f.call(function, kernels, v, args)
}

// reduce is [apply] for a function that may be a reduction.
func reduce(function *defs.Function, kernels kernel.Set, mode num.Rounding, args ...Value) []Value {
	formulaOf(function.Name, args).graph.AllowComposites()
	return apply(function, kernels, mode, args...)
}

// secondType returns the first that goes with t, for a function whose operands leave that open.
func secondType(function *defs.Function, t ir.Elem) ir.Elem {
	for _, in := range function.Instances() {
		if in.T == t {
			return in.I
		}
	}
	return ""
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
func (f *Formula) call(function *defs.Function, kernels kernel.Set, v ir.Variant, args []Value) (results []Value) {
	name := function.Name
	if !function.Rounded() {
		v.Mode = function.Rounds
	} else if v.Mode > num.ToPositiveInf {
		refuse("%s: %v", name, operand.NoKernel(v.Mode))
	}
	in := function.InFormula(v)
	if in == nil {
		refuse("%s is not defined for %s", name, strings.TrimSuffix(string(v.T+" and "+v.I), " and "))
	}
	if function.Reduction != nil || function.Scans() {
		f.checkOutsideLoops(name)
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
	if (function.Reduction != nil || function.Scans()) && !slices.ContainsFunc(nodes, func(n *formula.Node) bool { return n.Shape != formula.Uniform }) {
		refuse("%s: its operand is the same throughout a run", name)
	}

	before := len(f.graph.Nodes)
	for _, n := range f.graph.Call(in, nodes...) {
		results = append(results, Value{formula: f, node: n})
	}
	f.countStep(name, before)
	if !f.functions[function] {
		f.functions[function], f.library = true, append(f.library, kernels)
	}
	return results
}

// countStep counts a call against the limits, if the graph has more nodes than it had before.
func (f *Formula) countStep(name string, before int) {
	if len(f.graph.Nodes) == before {
		return
	}
	if f.steps++; f.steps > MaxSteps {
		refuse("%s: the formula has more than %d steps", name, MaxSteps)
	}
	if f.graph.OpenLoops() > 0 && f.steps-f.stepsBeforeLoop > MaxLoopSteps {
		refuse("%s: a loop has more than %d steps", name, MaxLoopSteps)
	}
}

func (f *Formula) constant(user string, e ir.Elem, v formula.Number) *formula.Node {
	f.checkOpen(user)
	if e.Parts() == 2 {
		return f.complexConstant(user, e, v)
	}
	bits, err := v.As(e)
	if err != nil {
		refuse("%s: the constant %v", user, err)
	}
	return f.graph.Constant(e, bits)
}
