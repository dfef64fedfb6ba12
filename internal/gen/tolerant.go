package main

import (
	"slices"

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

// shippedForms gives the common functions more forms than the others.
func shippedForms(in *defs.Instance) []*ir.Kernel {
	if w := in.Widening; w != nil && in.Function.MaxULP == 0.5 && in.Mode == in.Function.Rounds { // 16-bit arithmetic
		var forms []*ir.Kernel
		for _, form := range shippedForms(w.Inner) {
			forms = append(forms, in.WithInner(form).Kernel)
		}
		return forms
	}
	if in.T.Half() || in.Mode != in.Function.Rounds || in.Compact {
		return nil
	}
	forms := formula.TolerantForms(in)
	if len(forms) == 0 || !cost.NeedsForms(in.Kernel, tolerant.WithoutForms(in.Kernel)) {
		return nil
	}
	ends := slices.Compact([]*ir.Kernel{forms[0], forms[len(forms)-1]})
	switch in.Function.Family {
	case defs.CoreFamily:
		return forms
	case defs.ElementaryFamily, defs.CompositeFamily, defs.FastFamily:
		return ends
	case defs.InternalFamily:
		if in.Function.Tolerant != nil {
			return forms
		}
	case defs.SpecialFamily, defs.ComplexFamily:
		if cost.ShortEnoughForForm(in.Kernel) {
			return ends
		}
	case defs.ExactFamily, defs.ScalarFamily:
		if cost.OrdinaryInstructions(forms[0]) <= cost.OrdinaryInstructions(in.Kernel) {
			return forms[:1]
		}
	}
	return nil
}
