package main

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// formulas writes the functions of package expr, their sets of kernels, and the reductions.
func (g *generator) formulas() {
	var everything, public, runnable, folds, composites page
	for _, definition := range defs.All() {
		f := function{definition}
		if f.Family != defs.InternalFamily {
			everything.Functions = append(everything.Functions, f)
		}
		if f.Family == defs.ComplexFamily {
			continue
		}
		// Those whose type no operand shows are written by hand.
		typed := slices.ContainsFunc(f.First().Inputs(), func(p ir.Param) bool { return p.Decl == string(ir.TypeT) })
		if typed && f.Family != defs.InternalFamily && f.Family != defs.ScalarFamily {
			public.Functions = append(public.Functions, f)
		}
		runnable.Functions = append(runnable.Functions, f)
		if f.Composite() {
			composites.Functions = append(composites.Functions, f)
		} else if f.Reduction != nil {
			folds.Functions = append(folds.Functions, f)
		}
	}
	g.source("vecmath/stack_gen_test.go", "stack", everything)
	g.source("expr/functions.go", "expr", public)
	g.source("internal/run/kernel/sets_gen.go", "cpu", runnable)
	g.source("internal/run/sets_gen_test.go", "cpu_test", runnable)
	g.source("internal/kernels/reduce/operations_gen.go", "reduce", folds)
	g.source("internal/kernels/reduce/composite_gen.go", "composite", composites)
}

// FormulaKernels returns the instances whose kernels a call of f in a formula may need.
// It finds them by making the call with every mixture of arrays and scalars.
func (f function) FormulaKernels() (needed []*defs.Instance) {
	for _, in := range f.Instances() {
		for scalars := range 1 << len(in.Inputs()) {
			g := &formula.Graph{}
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
				if n.Kind != formula.Apply {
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
