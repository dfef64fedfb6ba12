package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A function is a definition, as the templates see it. The methods here give its signature.
type function struct{ *defs.Function }

// functions returns all of them, by name.
func functions() (all []function) {
	for _, definition := range defs.All() {
		all = append(all, function{definition})
	}
	return all
}

// IsPublic reports whether package vecmath has the function.
func (f function) IsPublic() bool { return f.Family != defs.InternalFamily }

// Definition returns the Go expression for it that links no other.
func (f function) Definition() string { return "defs.Catalog{}." + f.Name + "()" }

// First returns an instance whose parameters stand for those of all.
func (f function) First() *defs.Instance { return f.Instances()[0] }

// types returns the type parameters, in the order in which the signature first needs them.
func (f function) types() []*defs.Types {
	switch {
	case f.I == nil:
		return []*defs.Types{f.T}
	case f.First().Params[0].Decl == string(ir.TypeI):
		return []*defs.Types{f.I, f.T}
	}
	return []*defs.Types{f.T, f.I}
}

// typeArg returns what one of the type parameters is in an instance.
func (f function) typeArg(t *defs.Types, in *defs.Instance) ir.Elem {
	if t == f.T {
		return in.T
	}
	return in.I
}

// TypeParams returns the type parameters with their constraints.
func (f function) TypeParams() string {
	var texts []string
	for _, t := range f.types() {
		texts = append(texts, t.Name+" "+t.Constraint)
	}
	return strings.Join(texts, ", ")
}

// TypeArgs returns the type arguments of an instance.
func (f function) TypeArgs(in *defs.Instance) string {
	var texts []string
	for _, t := range f.types() {
		texts = append(texts, string(f.typeArg(t, in)))
	}
	return strings.Join(texts, ", ")
}

// Public returns parameters whose Decl names a type parameter as the signature does, and not as T or I.
func (f function) Public(params []ir.Param) []ir.Param {
	params = slices.Clone(params)
	for i, p := range params {
		switch ir.Elem(p.Decl) {
		case ir.TypeT:
			params[i].Decl = f.T.Name
		case ir.TypeI:
			params[i].Decl = f.I.Name
		}
	}
	return params
}

// ResultType returns the type of a reduction's result in its public signature.
func (f function) ResultType() string {
	if f.Reduction.IndexOf != nil {
		return "int"
	}
	return "T"
}

// ModeParam returns the end of the parameter list of a function that takes a rounding mode.
func (f function) ModeParam() string {
	if f.Rounded() {
		return ", mode num.Rounding"
	}
	return ""
}

// ModeArg returns the end of the argument list that picks the mode of an instance.
func (f function) ModeArg(in *defs.Instance) string {
	if f.Rounded() {
		return ", num." + in.Mode.String()
	}
	return ""
}

// PassesMode reports whether the suite reaches the instances of all modes by one call, of a public function.
func (f function) PassesMode() bool { return f.IsPublic() && f.Rounded() }

// Called returns an instance for each call in the suite.
func (f function) Called() []*defs.Instance {
	return filter(f.Instances(), func(in *defs.Instance) bool { return !f.PassesMode() || in.Mode == num.ToNearestEven })
}

// Key returns the Go expression for the name of such an instance, or of its like in a variable mode.
func (f function) Key(in *defs.Instance) string {
	if f.PassesMode() {
		return fmt.Sprintf("%q+mode.String()", strings.TrimSuffix(in.Name, in.Mode.String()))
	}
	return fmt.Sprintf("%q", in.Name)
}
