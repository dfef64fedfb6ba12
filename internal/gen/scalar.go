package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/golang"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/ir"
)

// scalarArches are the build targets with and without the assembly of package scalar.
var scalarArches = []assembly.Arch{assembly.Arches[0], {Name: "other", Constraint: "purego || !amd64 || openbsd"}}

// scalarFamilies are those for which code that branches, and scalar assembly, are worth their size.
var scalarFamilies = []defs.Family{
	defs.CoreFamily, defs.ElementaryFamily, defs.SpecialFamily, defs.FastFamily, defs.ComplexFamily, defs.CompositeFamily, defs.CorrectFamily,
}

// inScalar reports whether package scalar has the instance. Portable Go is slow only where it needs FMA.
func inScalar(in *defs.Instance) bool {
	servesAnother := func(f *defs.Function) bool { return f.Unrounded == in.Function || f.ForHalves == in.Function }
	return (slices.Contains(scalarFamilies, in.Function.Family) || slices.ContainsFunc(defs.All(), servesAnother)) && !in.T.Half() &&
		slices.ContainsFunc(in.Ordinary().Live(), func(n *ir.Node) bool { return n.Op == ir.OpFMA })
}

// WithScalarAssembly returns the instances of f that package scalar has.
func (f function) WithScalarAssembly() []*defs.Instance { return filter(f.WithKernels(), inScalar) }

// scalarFunc returns the Go function that computes an instance for one element.
func scalarFunc(in *defs.Instance) string {
	in = serving(in)
	if inScalar(in) {
		return "scalar." + in.Name
	}
	return "portable." + in.Name
}

// goSingle returns the portable function of one element.
func goSingle(in *defs.Instance) string {
	if inScalar(in) || in.Function.Single != nil && !in.T.Half() {
		return golang.Branching(in.Kernel, in.Single())
	}
	return golang.Scalar(in.Kernel)
}

func singleKernelsOf(instances []*defs.Instance) (kernels []*ir.Kernel) {
	for _, in := range instances {
		kernels = append(kernels, in.Single())
	}
	return kernels
}

func scalarSignature(in *defs.Instance) string {
	return "(" + declare(in.Inputs(), "$elem") + ") (" + declare(in.Outputs(), "$elem") + ")"
}

// scalars writes package scalar.
func (g *generator) scalars(functions []function) {
	functions = filter(functions, func(f function) bool { return len(f.WithScalarAssembly()) > 0 })
	for _, f := range functions {
		text, err := assembly.X86Scalar(singleKernelsOf(f.WithScalarAssembly())...)
		g.err = errors.Join(g.err, err)
		g.assembly("internal/kernels/scalar/"+strings.ToLower(f.Name)+"_amd64.s", assembly.X86Constraint, text)
	}
	for _, a := range scalarArches {
		g.source("internal/kernels/scalar/functions_"+a.Name+".go", "scalar", page{functions, a})
	}
}
