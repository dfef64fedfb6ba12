package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A public function checks its arguments, and then has a switch with a case for each set of type arguments.

// A wrapper is a function in one of the public packages: the data of the template "cases".
type wrapper struct {
	function
	Package string
}

// In returns the function as a part of a package.
func (f function) In(pkg string) wrapper { return wrapper{f, pkg} }

// ByTypes returns the instances of each case. They differ only in their mode.
func (f function) ByTypes() (cases [][]*defs.Instance) {
	for _, in := range f.Instances() {
		if len(cases) == 0 || !sameTypes(cases[len(cases)-1][0], in) {
			cases = append(cases, nil)
		}
		cases[len(cases)-1] = append(cases[len(cases)-1], in)
	}
	return cases
}

func sameTypes(a, b *defs.Instance) bool { return a.T == b.T && a.I == b.I }

// sizeIsAmbiguous reports whether most cases need the kind of a type parameter as well as its size.
// Without unsigned integers, only the two 16-bit floats have the same size.
func sizeIsAmbiguous(t *defs.Types) bool { return slices.ContainsFunc(t.Elems, ir.Elem.Unsigned) }

// Kinds returns the statements, before the switch, that find those kinds.
func (f function) Kinds() (text string) {
	for _, t := range filter(f.types(), sizeIsAmbiguous) {
		text += fmt.Sprintf("kind%s := operand.KindOf[%[1]s]()\n", t.Name)
	}
	return text
}

// Case returns the clause for the types of an instance. Their sizes are known to
// the compiler, so a program links only the kernels for the sizes that it uses.
func (f function) Case(in *defs.Instance) string {
	if all := f.Instances(); f.Admits == nil && sameTypes(all[len(all)-1], in) {
		return "default:"
	}
	var terms []string
	for _, t := range f.types() {
		e := f.typeArg(t, in)
		terms = append(terms, fmt.Sprintf("unsafe.Sizeof(*new(%s)) == %d", t.Name, e.Size()))
		switch {
		case sizeIsAmbiguous(t):
			terms = append(terms, "kind"+t.Name+" == "+kindOf(e))
		case e == ir.Float16: // BFloat16 comes next
			terms = append(terms, "operand.KindOf["+t.Name+"]() == "+kindOf(e))
		}
	}
	return "case " + strings.Join(terms, " && ") + ":"
}

// kindOf returns the operand.Kind of a type.
func kindOf(e ir.Elem) string {
	switch {
	case e.Encoded():
		return "operand." + strings.TrimPrefix(string(e), "num.")
	case e.Kind() == ir.KindFloat:
		return "operand.Float"
	case e.Signed():
		return "operand.Signed"
	}
	return "operand.Unsigned"
}

// Invalid returns the condition under which the slices are refused. It is what operand.Check tests, written out for speed.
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
