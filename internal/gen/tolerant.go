package main

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/ir/tolerant"
)

// withTolerantForms returns the kernels of some instances, each with the forms that are worth their size.
func withTolerantForms(instances []*defs.Instance) (kernels []*ir.Kernel) {
	for _, in := range instances {
		kernels = append(kernels, in.Tolerating(shippedForms(in)))
	}
	return kernels
}

func shippedForms(in *defs.Instance) []*ir.Kernel {
	f := in.Function
	if in.T.Half() || in.Mode != f.Rounds || in.Compact {
		return nil
	}
	switch forms := formula.TolerantForms(in); {
	case len(forms) == 0 || !cost.NeedsForms(in.Kernel, tolerant.WithoutForms(in.Kernel)):
	case f.Family == defs.CoreFamily, f.Family == defs.ElementaryFamily, f.Family == defs.CompositeFamily:
		return forms
	case f.Family == defs.FastFamily && f.Tolerant != nil:
		return forms
	case f.Family == defs.FastFamily, f.Family == defs.SpecialFamily, f.Family == defs.ComplexFamily:
		if cost.ShortEnoughForForm(in.Kernel) {
			return forms[len(forms)-1:]
		}
	case f.Family == defs.ExactFamily, f.Family == defs.ScalarFamily:
		return forms[:1]
	}
	return nil
}
