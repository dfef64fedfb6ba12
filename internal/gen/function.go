package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A function is a definition, as the templates see it.
type function struct{ *defs.Function }

// A placed is a function in one of the public packages.
type placed struct {
	F       function
	Package string
}

// In returns the function as a part of a package.
func (f function) In(pkg string) placed { return placed{f, pkg} }

// First returns a kernel whose parameters stand for those of all.
func (f function) First() *defs.Instance { return f.Instances()[0] }

// types returns the type parameters, in the order in which the signature needs them.
func (f function) types() []*defs.Types {
	switch {
	case f.I == nil:
		return []*defs.Types{f.T}
	case f.First().Params[0].Decl == string(ir.TypeI):
		return []*defs.Types{f.I, f.T}
	}
	return []*defs.Types{f.T, f.I}
}

func (f function) elem(t *defs.Types, in *defs.Instance) ir.Elem {
	return map[bool]ir.Elem{true: in.T, false: in.I}[t == f.T]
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
		texts = append(texts, string(f.elem(t, in)))
	}
	return strings.Join(texts, ", ")
}

// Public returns parameters with the names that the type parameters have in the signature.
func (f function) Public(params []ir.Param) []ir.Param {
	params = slices.Clone(params)
	for i, p := range params {
		if t := map[ir.Elem]*defs.Types{ir.TypeT: f.T, ir.TypeI: f.I}[ir.Elem(p.Decl)]; t != nil {
			params[i].Decl = t.Name
		}
	}
	return params
}

// Mode returns the last parameter of a function that takes a rounding mode.
func (f function) Mode() string {
	if f.Rounded() {
		return ", mode num.Rounding"
	}
	return ""
}

// Groups returns the instances by their types. Those of one group differ in their mode.
func (f function) Groups() (groups [][]*defs.Instance) {
	return slices.Collect(slices.Chunk(f.Instances(), map[bool]int{false: 1, true: 4}[f.Rounded()]))
}

// Kinds returns the statements that find the kinds of the type parameters, where all cases need them.
func (f function) Kinds() (text string) {
	for _, t := range f.types() {
		if slices.ContainsFunc(t.Elems, ir.Elem.Unsigned) {
			text += fmt.Sprintf("kind%s := operand.KindOf[%[1]s]()\n", t.Name)
		}
	}
	return text
}

// Case returns the condition for the types of an instance. Their sizes are known to
// the compiler, so a program links only the kernels for the sizes that it uses.
func (f function) Case(in *defs.Instance) string {
	var terms []string
	for _, t := range f.types() {
		e := f.elem(t, in)
		terms = append(terms, fmt.Sprintf("unsafe.Sizeof(*new(%s)) == %d", t.Name, e.Size()))
		kind := map[bool]string{true: "Signed", false: "Unsigned"}[e.Signed()]
		if e.Kind() == ir.KindFloat {
			kind = map[bool]string{true: strings.TrimPrefix(string(e), "num."), false: "Float"}[e.Half()]
		}
		if slices.ContainsFunc(t.Elems, ir.Elem.Unsigned) {
			terms = append(terms, "kind"+t.Name+" == operand."+kind)
		} else if e == ir.Float16 {
			terms = append(terms, "operand.KindOf["+t.Name+"]() == operand."+kind)
		}
	}
	if instances := f.Instances(); f.Admits == nil && instances[len(instances)-1].T == in.T && instances[len(instances)-1].I == in.I {
		return "default:"
	}
	return "case " + strings.Join(terms, " && ") + ":"
}

// Invalid returns the condition under which the slices are refused. It inlines what operand.Check tests.
func (f function) Invalid() string {
	var terms []string
	for i, out := range f.First().Outputs() {
		for _, other := range f.First().Slices()[i+1:] {
			term := fmt.Sprintf("!operand.Apart(%sSpan, %sSpan)", out.Name, other.Name)
			if !other.Output {
				term += fmt.Sprintf(" && %sSpan != %sSpan", out.Name, other.Name)
			}
			terms = append(terms, term)
		}
	}
	return strings.Join(terms, " ||\n")
}

// Contract returns the part of a doc comment that follows its first sentence.
func (f function) Contract() string {
	text := f.Note
	switch {
	case f.MaxULP == 0.5:
		text = "The result is correctly rounded. " + text
	case f.MaxULP > 0:
		text = fmt.Sprintf("The error is at most %v ULP. %s", f.MaxULP, text)
	}
	if i := slices.IndexFunc(f.Instances(), func(in *defs.Instance) bool { return in.MaxULP != f.MaxULP && in.T.Half() }); i >= 0 {
		bound := fmt.Sprint("within ", f.Instances()[i].MaxULP, " ULP")
		text += " A 16-bit result is " + strings.Replace(bound, "within 0.5 ULP", "correctly rounded", 1) + "."
	}
	if f.KeepsExact {
		text += " A result that the type can hold is exact."
	}
	if text = wrap(text); len(f.Special) > 0 {
		text += "//\n// Special cases are:\n//\n//\t" + strings.Join(f.Special, "\n//\t") + "\n"
	}
	return text
}

// wrap returns text as the lines of a comment.
func wrap(text string) string {
	const width = 88
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if len(lines) == 0 || len(lines[len(lines)-1])+len(word) >= width {
			lines = append(lines, "//")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(append(lines, ""), "\n")
}
