package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"text/template"

	"golang.org/x/tools/go/ast/astutil"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(templateFuncs).ParseFS(templateFiles, "templates/*"))

// source writes a Go file from a template, which need not import what it uses.
func (g *generator) source(path, templateName string, data any) {
	text := bytes.NewBufferString(header)
	err := templates.ExecuteTemplate(text, templateName+".tmpl", data)
	if err == nil {
		g.files[path], err = withImports(text.Bytes())
	}
	if err != nil {
		g.err = errors.Join(g.err, fmt.Errorf("%s: %w", path, err))
	}
}

const module = "github.com/devmath-go/devmath/"

// importable lists what a template may use, in the groups of an import declaration. Choosing
// from a list gives the same file on every host, which a search like that of goimports would not.
var importable = [][]string{
	{"math", "unsafe"},
	{
		module + "asm",
		module + "dispatch",
		module + "expr",
		module + "generic",
		module + "gpu",
		module + "internal/defs",
		module + "internal/kernels/isa",
		module + "internal/kernels/operand",
		module + "internal/kernels/portable",
		module + "internal/kernels/race",
		module + "internal/kernels/reduce",
		module + "internal/kernels/scalar",
		module + "internal/kernels/scan",
		module + "internal/kernels/tiled",
		module + "internal/run/kernel",
		module + "num",
		module + "vecmath",
	},
}

// withImports formats a file, and adds the imports that it lacks.
func withImports(source []byte) ([]byte, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, 0)
	if err != nil {
		return nil, err
	}
	var imports []byte
	for _, group := range importable {
		for _, path := range group {
			// UsesImport looks only for what the file imports.
			if added := astutil.AddImport(positions, file, path); added && astutil.UsesImport(file, path) {
				imports = fmt.Appendf(imports, "%q\n", path)
			}
		}
		imports = append(imports, '\n')
	}
	if len(bytes.TrimSpace(imports)) > 0 {
		afterClause := positions.Position(file.Name.End()).Offset
		source = slices.Concat(source[:afterClause], fmt.Appendf(nil, "\n\nimport (\n%s)", imports), source[afterClause:])
	}
	return format.Source(source)
}
