package main

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// formulas writes the functions of package expr, and the tables by which it finds kernels and folds.
func (g *generator) formulas() {
	var everything, public, runnable, folds, composites page
	for _, definition := range defs.All() {
		f := function{definition}
		if f.Family != defs.InternalFamily {
			everything.Functions = append(everything.Functions, f)
		}
		if f.Family == defs.ComplexFamily || definition == defs.Probe {
			continue
		}
		// Those whose type no operand shows are written by hand.
		typed := slices.ContainsFunc(f.First().Inputs(), func(p ir.Param) bool { return p.Decl == string(ir.TypeT) })
		if typed && f.Family != defs.InternalFamily && f.Family != defs.ScalarFamily {
			public.Functions = append(public.Functions, f)
		}
		if f.Reduction == nil {
			runnable.Functions = append(runnable.Functions, f)
		} else if f.Composite() {
			composites.Functions = append(composites.Functions, f)
		} else {
			folds.Functions = append(folds.Functions, f)
		}
	}
	g.source("vecmath/stack_gen_test.go", "stack", everything)
	g.source("expr/functions.go", "expr", public)
	g.source("internal/run/kernels_gen.go", "cpu", runnable)
	g.source("internal/kernels/reduce/operations_gen.go", "reduce", folds)
	g.source("internal/kernels/reduce/composite_gen.go", "composite", composites)
}

// Operands returns the inputs of a function of package expr, each with a type parameter of its own.
func (f function) Operands() []ir.Param {
	inputs := slices.Clone(f.First().Inputs())
	for i := range inputs {
		inputs[i].Decl = string(rune('A' + i))
	}
	return inputs
}
