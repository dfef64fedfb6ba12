package main

import (
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/gen/portable"
	"github.com/devmath-go/devmath/internal/ir"
)

// A function is a definition, as the templates see it.
type function struct{ *defs.Function }

// First returns a kernel whose parameters stand for those of all.
func (f function) First() *defs.Instance { return f.Instances()[0] }

// TypeParams returns the type parameters with their constraints.
func (f function) TypeParams() string {
	if f.I != nil {
		return "T " + f.T.Constraint + ", I " + f.I.Constraint
	}
	return "T " + f.T.Constraint
}

// Mode returns the last parameter of a function that takes a rounding mode.
func (f function) Mode() string {
	if f.Rounded() {
		return ", mode num.Rounding"
	}
	return ""
}

// Case returns the condition under which a public function calls the kernel. The size of T
// is known to the compiler, so a program links only the kernels for the types that it uses.
func (f function) Case(in *defs.Instance) string {
	condition := fmt.Sprintf("unsafe.Sizeof(*new(T)) == %d", in.T.Size())
	if f.I != nil {
		condition += fmt.Sprintf(" && unsafe.Sizeof(*new(I)) == %d", in.I.Size())
	}
	if slices.ContainsFunc(f.T.Elems, ir.Elem.Unsigned) {
		condition += map[bool]string{true: " && ^T(0) > 0", false: " && ^T(0) < 0"}[in.T.Unsigned()]
	}
	if f.Rounded() {
		return "case " + condition + " && mode == num." + in.Mode.String() + ":"
	}
	if instances := f.Instances(); in == instances[len(instances)-1] {
		return "default:"
	}
	return "case " + condition + ":"
}

// Invalid returns the condition under which the slices are refused. It inlines what operand.Check tests.
func (f function) Invalid() string {
	var terms []string
	for i, out := range f.First().Outputs() {
		for _, other := range f.First().Params[i+1:] {
			term := fmt.Sprintf("!%sSpan.Apart(%sSpan)", out.Name, other.Name)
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

// each joins one text for each parameter. In the pattern, $name is its name, $elem
// its element type, $decl that type in the public signature, and $i its position.
func each(params []ir.Param, pattern, separator string) string {
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = strings.NewReplacer("$name", p.Name, "$elem", string(p.Elem), "$decl", p.Decl, "$i", fmt.Sprint(i)).Replace(pattern)
	}
	return strings.Join(texts, separator)
}

// declare returns a parameter list, in which neighbours of one type share it.
func declare(params []ir.Param, typePattern string) string {
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = p.Name
		if own := each(params[i:i+1], typePattern, ""); i+1 == len(params) || own != each(params[i+1:i+2], typePattern, "") {
			texts[i] += " " + own
		}
	}
	return strings.Join(texts, ", ")
}

func pointerParams(in *defs.Instance) string { return declare(in.Params, "*$elem") + ", count int" }

var templateFuncs = template.FuncMap{
	"each":          each,
	"list":          func(params []ir.Param, pattern string) string { return each(params, pattern, ", ") },
	"declare":       declare,
	"pointerParams": pointerParams,
	"wrap":          wrap,
	"scalar":        portable.Scalar,
	"columns": func(in *defs.Instance) *ir.Kernel {
		return ir.Fold(in.Function.Name+in.T.Tag()+"Columns", in.T, ir.FoldColumns, 1, in.Function.Reduction.Combine)
	},
	"constant":    func(v float64) string { return fmt.Sprintf("math.Float64frombits(%#x)", ir.W64.Bits(v)) },
	"foldColumns": func() int { return ir.FoldColumns },
	"rows": func(t table) (rows []string) {
		entries := make([]string, t.Len(t.Width))
		for i := range entries {
			entries[i] = fmt.Sprintf("%#x,", t.At(t.Width, i))
		}
		for row := range slices.Chunk(entries, 32/t.Width.Bytes()) {
			rows = append(rows, strings.Join(row, " "))
		}
		return rows
	},
}
