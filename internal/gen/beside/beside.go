// Package beside is the back end of devmathgen: it makes the files that stand beside a user's marked functions.
package beside

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/gen/gofunc"
	"github.com/devmath-go/devmath/internal/gen/marks"
	"github.com/devmath-go/devmath/internal/gen/output"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/vecmath"
)

// form counts the changes to what generated code needs of package gensupport.
const form = 1

// Guard is a constant of that package, which generated code names.
var Guard = fmt.Sprintf("RunGoGenerateToRegenerate_Form%d_Revision%d", form, vecmath.Revision)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

// A writer makes the files of one package. Its exported fields are for the templates.
type writer struct {
	Kernels            []*kernel
	Tables, TestTables []output.Table
	Fingerprint, Guard string
	Levels             []string // of the architecture in hand

	pkg     *gofunc.Package
	imports map[string]string // paths, by the names that templates use
	files   output.Files
}

// Files returns those of the package in a folder, by name. A package with no kernel has none.
func Files(folder string) (output.Files, error) {
	w := &writer{imports: ownImports(), files: output.Files{}, Guard: Guard}
	var err error
	if w.Fingerprint, err = marks.Fingerprint(folder); err != nil {
		return nil, err
	}
	if w.pkg, err = gofunc.Load(folder); err != nil || len(w.pkg.Kernels) == 0 {
		return nil, err
	}
	for _, source := range w.pkg.Kernels {
		k, fault := w.newKernel(source)
		w.Kernels, err = append(w.Kernels, k), errors.Join(err, fault)
	}
	if err != nil {
		return nil, err
	}
	return w.files, w.write()
}

func (w *writer) write() error {
	var inAssembly, inGo, inTests []*ir.Kernel
	var groups []assembly.Variants
	for _, k := range w.Kernels {
		vectors, scalars := k.code()
		inAssembly, inGo, inTests = append(inAssembly, vectors...), append(inGo, scalars...), append(inTests, k.InDoubt.Kernel)
		for _, g := range k.Groups {
			groups = append(groups, assembly.Variants{AVX512: g.Kernel, AVX2: g.forAVX2})
		}
	}
	all, err := output.TablesOf(slices.Concat(inAssembly, inGo, inTests))
	if err != nil {
		return err
	}
	gathered, _ := output.TablesOf(inAssembly) // which are among all, as are the next
	w.Tables, _ = output.TablesOf(inGo)
	ofTests, _ := output.TablesOf(inTests)
	w.TestTables = slices.DeleteFunc(all, func(t output.Table) bool { return slices.Contains(w.Tables, t) || !slices.Contains(ofTests, t) })

	amd64, err := assembly.X86Variants(groups...)
	if err != nil {
		return err
	}
	w.assembly("amd64", assembly.X86Constraint, amd64+output.GatheredData(gathered))
	w.assembly("arm64", assembly.NEONConstraint, assembly.NEON(inAssembly...)+output.GatheredData(gathered))
	for _, arch := range assembly.Arches {
		w.Levels = arch.Levels
		if err := w.source("_"+arch.Name, arch.Constraint, "piece.tmpl"); err != nil {
			return err
		}
	}
	if err := w.source("", "", "slice.tmpl"); err != nil {
		return err
	}
	return w.source("_test", "", "test.tmpl")
}

const fileName = "devmath_gen"

func (w *writer) assembly(arch, constraint, body string) {
	w.files[fileName+"_"+arch+".s"] = assembly.File(marks.Header+"\n", constraint, body)
}

// source writes a Go file from a template, which has neither the package clause nor the imports.
func (w *writer) source(suffix, constraint, templateName string) error {
	clause := "package " + w.pkg.Name + "\n"
	body := bytes.NewBufferString(clause)
	if err := templates.ExecuteTemplate(body, templateName, w); err != nil {
		return err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", body, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	imports, err := w.resolve(file)
	if err != nil {
		return err
	}
	body.Reset()
	if err := format.Node(body, positions, file); err != nil {
		return err
	}

	text := marks.Header + "\n"
	if constraint != "" {
		text += "//go:build " + constraint + "\n\n"
	}
	text += "//lint:file-ignore SA4000,SA4003,SA4006,SA4012,SA4015,SA4016,SA4026,SA9006,S1002 Kernels leave dead values and steps with no effect to the compiler.\n\n"
	text += clause + importDeclaration(imports) + strings.TrimPrefix(body.String(), clause)
	w.files[fileName+suffix+".go"], err = format.Source([]byte(text))
	return err
}

// importDeclaration has the standard packages first.
func importDeclaration(imports map[string]string) string {
	var standard, others string
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		line := fmt.Sprintf("%q\n", imports[name])
		if name != path.Base(imports[name]) {
			line = name + " " + line
		}
		if strings.Contains(imports[name], ".") {
			others += line
		} else {
			standard += line
		}
	}
	if len(imports) == 0 {
		return ""
	}
	return "\nimport (\n" + standard + "\n" + others + ")\n"
}
