package beside

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/gen/gofunc"
)

// Generated code shares a scope with the user's, which may have declared any name.

const module = "github.com/devmath-go/devmath/"

// imports has the path for each name by which a template uses a package.
func ownImports() map[string]string {
	return map[string]string{
		"math": "math", "reflect": "reflect", "testing": "testing", "unsafe": "unsafe",
		"expr": module + "expr", "gensupport": module + "gensupport", "gentest": module + "gensupport/gentest", "num": module + "num",
	}
}

// localNames are those that templates declare in a function that has the user's parameters.
var localNames = regexp.MustCompile(`^(_|first|end|room|formula|[vxy]\d+|devmath_.*)$`)

// portsOf gives the parameters and results of a kernel the names that they have in its slice function.
func (w *writer) portsOf(k *gofunc.Kernel) (inputs, outputs []port) {
	types := map[string]bool{}
	for _, p := range slices.Concat(k.Params, k.Results) {
		types[w.typeName(p.Type)] = true
	}
	taken := map[string]bool{}
	portOf := func(p gofunc.Param, field, otherwise string) port {
		name := cmp.Or(strings.TrimLeft(p.Name, "_"), otherwise)
		if localNames.MatchString(name) || !token.IsIdentifier(name) {
			name = "arg_" + name
		}
		for taken[name] || types[name] || w.imports[name] != "" || isPredeclared(name) {
			name += "_"
		}
		taken[name] = true
		result := port{formula.Port{Elem: p.Elem, Shape: formula.PerElement}, field, name, w.typeName(p.Type)}
		if p.Uniform {
			result.Shape = formula.Uniform
		}
		return result
	}
	for i, p := range k.Params {
		inputs = append(inputs, portOf(p, fmt.Sprint("x", i), fmt.Sprint("arg", i)))
	}
	for i, p := range k.Results {
		otherwise := "dst"
		if len(k.Results) > 1 {
			otherwise = fmt.Sprint("dst", i)
		}
		outputs = append(outputs, portOf(p, fmt.Sprint("y", i), otherwise))
	}
	return inputs, outputs
}

func isPredeclared(name string) bool { return types.Universe.Lookup(name) != nil }

// typeName returns a type as a template spells it, and notes any import that it needs.
func (w *writer) typeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == w.pkg.Types {
			return ""
		}
		name := p.Name()
		for w.imports[name] != "" && w.imports[name] != p.Path() || localNames.MatchString(name) {
			name += "_"
		}
		w.imports[name] = p.Path()
		return name
	})
}

var (
	helpers = regexp.MustCompile(`\b(Choose|Choose32|Choose64|Divide|FMA32|FMA64|MulHigh32|MulHigh64|min|max)[\[(]`)
	tables  = regexp.MustCompile(`\btable[0-9a-f]{8}\b`)
)

// qualifyHelpers makes a kernel that was written for package portable fit for any other.
func qualifyHelpers(source string) string {
	source = helpers.ReplaceAllStringFunc(source, func(name string) string { return "gensupport." + strings.ToUpper(name[:1]) + name[1:] })
	return tables.ReplaceAllString(source, "devmath_$0")
}

// resolve returns the imports that a generated file needs, by name. It renames those whose names the package has taken,
// and refuses a package that has taken any other name that the file declares or needs.
func (w *writer) resolve(file *ast.File) (needed map[string]string, err error) {
	scope, needed, selected := w.pkg.Types.Scope(), map[string]string{}, map[*ast.Ident]bool{}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if taken := scope.Lookup(node.Name.Name); taken != nil {
				return nil, w.pkg.ErrorAt(taken.Pos(), "devmathgen declares %s itself: rename this one", taken.Name())
			}
		case *ast.SelectorExpr:
			selected[node.Sel] = true
			if name, is := node.X.(*ast.Ident); is && w.imports[name.Name] != "" {
				path := w.imports[name.Name]
				for scope.Lookup(name.Name) != nil {
					name.Name = "devmath_" + name.Name
				}
				needed[name.Name] = path
			}
		case *ast.Ident:
			if taken := scope.Lookup(node.Name); taken != nil && isPredeclared(node.Name) && !selected[node] {
				return nil, w.pkg.ErrorAt(taken.Pos(), "generated code needs Go's own %s: rename this one", taken.Name())
			}
		}
	}
	return needed, nil
}
