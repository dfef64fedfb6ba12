// Package gofunc is the front end of devmathgen: it translates a Go function into a formula.
//
// It follows every path through the function at once. Each variable is a value of the formula, a branch becomes a
// selection, a call is inlined, and a loop becomes expr.While. The steps are those of package expr, which are
// called by name. So they can also be written down, as the source of a function that makes the same calls.
package gofunc

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/devmath-go/devmath/internal/gen/marks"
	"github.com/devmath-go/devmath/internal/syntax"

	_ "github.com/devmath-go/devmath/internal/gen/gofunc/library" // so that a module that has the tool has its source
)

const (
	module      = "github.com/devmath-go/devmath/"
	libraryPath = module + "internal/gen/gofunc/library"
)

// A Package is a user's, without what devmathgen has written to it.
type Package struct {
	*packages.Package
	Kernels []*Kernel

	library   *packages.Package
	functions map[*types.Func]declaration
}

// A declaration is a function with its source.
type declaration struct {
	*ast.FuncDecl
	in *packages.Package
}

// Load reads the package in a folder. Type errors count only in the
// functions that are translated, as others may call what is yet to be written.
func Load(folder string) (*Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Dir:  folder,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedTypesSizes,
		ParseFile: func(positions *token.FileSet, path string, source []byte) (*ast.File, error) {
			if marks.IsGenerated(source) {
				return parser.ParseFile(positions, path, source, parser.PackageClauseOnly)
			}
			return parser.ParseFile(positions, path, source, parser.ParseComments|parser.SkipObjectResolution)
		},
	}, ".", libraryPath)
	if err != nil {
		return nil, err
	}
	p := &Package{functions: map[*types.Func]declaration{}}
	for _, one := range loaded {
		if one.PkgPath == libraryPath {
			p.library = one
		} else {
			p.Package = one
		}
		if err := p.index(one); err != nil {
			return nil, err
		}
	}
	if p.Package == nil || p.library == nil {
		return nil, fmt.Errorf("%s has no package of a module that requires devmath", folder)
	}
	if strconv.IntSize != 64 || p.TypesSizes.Sizeof(types.Typ[types.Int]) != 8 {
		return nil, errors.New("devmathgen needs a 64-bit machine and GOARCH, so that constants such as math.MaxInt are the same for everyone; what it writes builds for any")
	}
	return p, p.findKernels()
}

// index lists the functions of a package.
func (p *Package) index(one *packages.Package) error {
	for _, fault := range one.Errors {
		if fault.Kind == packages.ParseError || len(one.Syntax) == 0 {
			return fault
		}
	}
	for _, file := range one.Syntax {
		for _, d := range file.Decls {
			if d, ok := d.(*ast.FuncDecl); ok {
				if f, ok := one.TypesInfo.Defs[d.Name].(*types.Func); ok {
					p.functions[f] = declaration{d, one}
				}
			}
		}
	}
	return nil
}

func (p *Package) findKernels() (err error) {
	for _, file := range p.Syntax {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if !marks.IsDirective(comment) {
					continue
				}
				err = errors.Join(err, p.try(func() { p.Kernels = append(p.Kernels, p.newKernel(file, group, comment)) }))
			}
		}
	}
	slices.SortFunc(p.Kernels, func(a, b *Kernel) int { return strings.Compare(a.Name, b.Name) })
	return err
}

// try returns the fault of a translation, with its file and line.
func (p *Package) try(translate func()) error {
	if fault := syntax.Try(translate); fault != nil {
		return p.ErrorAt(fault.Pos, "%s", fault.Message)
	}
	return nil
}

// ErrorAt returns an error that starts with a place in the package.
func (p *Package) ErrorAt(at token.Pos, format string, args ...any) error {
	return fmt.Errorf("%v: %s", p.place(at), fmt.Sprintf(format, args...))
}

func (p *Package) place(at token.Pos) token.Position {
	place := p.Fset.Position(at)
	place.Filename = filepath.Base(place.Filename)
	return place
}

// checkSound refuses a declaration that has a type error, or that only some builds have.
func (p *Package) checkSound(d ast.Node, in *packages.Package) {
	for _, fault := range in.TypeErrors {
		if d.Pos() <= fault.Pos && fault.Pos < d.End() {
			syntax.Refuse(fault.Pos, "%s", fault.Msg)
		}
	}
	// The checker reports a faulty declaration or import once, and says nothing where it is used.
	for node := range ast.Preorder(d) {
		name, isName := node.(*ast.Ident)
		if _, isNew := in.TypesInfo.Defs[name]; !isName || isNew || name.Name == "_" {
			continue
		}
		switch object := in.TypesInfo.Uses[name].(type) {
		case *types.PkgName, *types.Label, *types.Builtin:
		default:
			if object == nil || object.Type().Underlying() == types.Typ[types.Invalid] {
				syntax.Refuse(name.Pos(), "the declaration or the import of %s has an error, which go vet will show", name.Name)
			}
		}
	}
	for _, file := range in.Syntax {
		if file.FileStart <= d.Pos() && d.Pos() < file.FileEnd && marks.IsConstrained(p.Fset.File(d.Pos()).Name(), file) {
			syntax.Refuse(d.Pos(), "%s", marks.InEveryBuild)
		}
	}
}
