package peers

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/ir"
)

var (
	//go:embed fused/*.tmpl
	templateFiles embed.FS
	//go:embed fused/prelude.h
	prelude string
	//go:embed fused/vectors.h
	vectorPrelude string

	templates = template.Must(template.New("").Funcs(template.FuncMap{"spell": spell, "spellInBlock": spellInBlock}).
			ParseFS(templateFiles, "fused/*.tmpl"))
)

// A source is what the templates see of a workload.
type source struct {
	*workload.Workload
	Form string // of a C loop
}

func (s source) Bits() int           { return 8 * s.Elem.Size() }
func (source) Prelude() string       { return prelude }
func (source) VectorPrelude() string { return vectorPrelude }

// Forms returns the ways to write the workload in C that may be the fastest. formula.c.tmpl describes them.
func (s source) Forms() []source {
	const manyColumns, mostUnrolled = 64, 128
	forms := []source{{s.Workload, "loops"}}
	if s.Reduces() && (s.Columns == 0 || s.Columns >= manyColumns) {
		forms = append(forms, source{s.Workload, "accumulators"})
	}
	if s.Elem == ir.Float32 && 1 < s.Columns && s.Columns <= mostUnrolled {
		forms = append(forms, source{s.Workload, "vectors"})
	}
	return forms
}

func (s source) write(templateName string) (string, error) {
	var text strings.Builder
	err := templates.ExecuteTemplate(&text, templateName, s)
	return text.String(), err
}

// spell writes a step as a call, which reads the same in C and in Python.
func spell(s *workload.Step) string {
	return spellWith(s, func(operand *workload.Step) string { return operand.Name })
}

// spellInBlock writes a step on vector k of a block of rows, as vectors.h lays them out.
func spellInBlock(s *workload.Step) string {
	return spellWith(s, func(operand *workload.Step) string {
		if operand.Shape == workload.PerRow {
			return "spread(" + operand.Name + ", k)"
		}
		return operand.Name
	})
}

func spellWith(s *workload.Step, name func(*workload.Step) string) string {
	if s.Op == workload.Constant || s.Op == workload.Parameter {
		return fmt.Sprintf("constant(%v)", s.Value)
	}
	var operands []string
	for _, operand := range s.Operands {
		operands = append(operands, name(operand))
	}
	return s.Op + "(" + strings.Join(operands, ", ") + ")"
}
