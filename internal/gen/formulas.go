package main

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// formulas writes the functions of package expr, and their sets of kernels.
func (g *generator) formulas(functions []function) {
	g.source("expr/functions.go", "expr", page{Functions: filter(functions, function.inExpr)})
	g.source("expr/names.go", "names", page{Functions: filter(functions, function.inExpr)})
	g.source("internal/check/suite/random/functions_gen.go", "random", page{Functions: filter(functions, function.inExpr)})
	g.source("internal/run/kernel/sets_gen.go", "cpu", page{Functions: functions})
	g.source("internal/run/sets_gen_test.go", "cpu_test", page{Functions: functions})
}

// inExpr reports whether the function's wrapper in package expr is generated. One whose
// type no operand shows is written by hand, and a scalar form needs none.
func (f function) inExpr() bool {
	typed := slices.ContainsFunc(f.First().Inputs(), func(p ir.Param) bool { return p.Decl == string(ir.TypeT) })
	return typed && f.IsPublic() && f.VectorForm == nil
}

// FormulaKernels returns the instances whose kernels a call of f in a formula may need.
// It finds them by making the call with every mixture of arrays and scalars.
func (f function) FormulaKernels() (needed []*defs.Instance) {
	instances := f.Instances()
	for _, form := range []*defs.Function{f.IntegerForm, f.ComplexForm} {
		if form != nil {
			instances = slices.Concat(instances, form.Instances())
		}
	}
	for _, c := range f.PlainCases {
		instances = slices.Concat(instances, c.Function.Instances())
	}
	for _, in := range instances {
		for scalars := range 1 << len(in.Inputs()) {
			g := &formula.Graph{}
			g.AllowComposites()
			var args []*formula.Node
			for i, p := range in.Inputs() {
				shape := formula.PerElement
				if p.Scalar || scalars>>i&1 == 1 {
					shape = formula.Uniform
				}
				args = append(args, g.Input(p.Name, p.Elem, shape))
			}
			g.Call(in, args...)
			for _, n := range g.Nodes {
				if n.Instance == nil || n.Kind == formula.OverRows {
					continue
				}
				// In a pass of a long row, all the operands of a step may have become scalars.
				for _, form := range []*defs.Instance{n.Instance, n.OnCPU()} {
					if !slices.Contains(needed, form) {
						needed = append(needed, form)
					}
				}
			}
		}
	}
	return needed
}

// Operands returns the inputs of a function of package expr, each with a type parameter of its own.
func (f function) Operands() []ir.Param {
	inputs := slices.Clone(f.First().Inputs())
	for i := range inputs {
		inputs[i].Decl = string(rune('A' + i))
	}
	return inputs
}
