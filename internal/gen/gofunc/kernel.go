package gofunc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/gen/marks"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/syntax"
)

// A Kernel is a marked function.
type Kernel struct {
	Name            string
	Pos             token.Pos
	Params, Results []Param

	pkg      *Package
	function *types.Func
}

// A Param is a parameter or a result. Its Name may be empty.
type Param struct {
	Name    string
	Type    types.Type
	Elem    ir.Elem
	Uniform bool
}

// newKernel reads a directive, which is in the given group of comments.
func (p *Package) newKernel(file *ast.File, group *ast.CommentGroup, directive *ast.Comment) *Kernel {
	i := slices.IndexFunc(file.Decls, func(d ast.Decl) bool {
		f, isFunction := d.(*ast.FuncDecl)
		return isFunction && f.Doc == group
	})
	words := strings.Fields(directive.Text)
	switch {
	case words[0] != marks.Kernel:
		syntax.Refuse(directive.Pos(), "the only directive is %s", marks.Kernel)
	case i < 0:
		syntax.Refuse(directive.Pos(), "%s must stand directly above a function", marks.Kernel)
	}
	d := file.Decls[i].(*ast.FuncDecl)
	p.checkSound(d, p.Package)
	f, declared := p.TypesInfo.Defs[d.Name].(*types.Func)
	switch {
	case !declared || d.Name.Name == "_" || slices.ContainsFunc(p.Kernels, func(k *Kernel) bool { return k.function == f }):
		syntax.Refuse(d.Pos(), "a kernel needs a name of its own, and one directive")
	case d.Recv != nil || d.Type.TypeParams != nil:
		syntax.Refuse(d.Pos(), "a method or a generic function cannot be a kernel: call it from a plain function, and mark that")
	case f.Signature().Results().Len() == 0:
		syntax.Refuse(d.Pos(), "a kernel must return something")
	}

	k := &Kernel{Name: f.Name(), Pos: d.Pos(), Params: paramsOf(f.Signature().Params()), Results: paramsOf(f.Signature().Results()), pkg: p, function: f}
	for _, option := range words[1:] {
		names, known := strings.CutPrefix(option, "uniform=")
		if !known {
			syntax.Refuse(directive.Pos(), "the only option is uniform=, with the names of parameters and commas between them, but there is %q", option)
		}
		for name := range strings.SplitSeq(names, ",") {
			i := slices.IndexFunc(k.Params, func(p Param) bool { return p.Name == name })
			if i < 0 {
				syntax.Refuse(directive.Pos(), "%s has no parameter %q", k.Name, name)
			}
			k.Params[i].Uniform = true
		}
	}
	if !slices.ContainsFunc(k.Params, func(p Param) bool { return !p.Uniform }) {
		syntax.Refuse(d.Pos(), "a kernel needs a parameter that is not uniform")
	}
	return k
}

func paramsOf(list *types.Tuple) (params []Param) {
	for v := range list.Variables() {
		params = append(params, Param{Name: v.Name(), Type: v.Type(), Elem: elemOf(v.Pos(), v.Type())})
	}
	return params
}

// Options say which form of a kernel to translate. The zero Options give the function itself.
type Options struct {
	// Rounds, if not zero, cuts each loop short after so many. The formula then has a further output, Doubt.
	Rounds int
	// DoubtsUnspecified makes Doubt true also where the function's own result depends on the machine.
	DoubtsUnspecified bool
}

// Doubt names a port. The others are x0, x1 and so on for the parameters, and y0 and so on for the results.
const Doubt = "doubt"

// A Translation is a kernel as a formula.
type Translation struct {
	*formula.Graph
	params, results []*value
}

// Translate returns the formula of a kernel.
func (k *Kernel) Translate(options Options) (*Translation, error) {
	guards := &guards{shared: map[*formula.Node]*[]*value{}}
	if _, err := k.translate(options, guards); err != nil {
		return nil, err
	}
	guards.surveyed = true
	return k.translate(options, guards)
}

func (k *Kernel) translate(options Options, guards *guards) (*Translation, error) {
	result := &Translation{}
	var fault error
	_, err := expr.Compile(func(f *expr.Formula) {
		t := newTranslator(k.pkg, f, options, guards)
		result.Graph = operand.Cast[*formula.Graph](*f)
		fault = k.pkg.try(func() { t.kernel(k, result) })
	})
	if fault != nil {
		return nil, fault
	}
	return result, err
}

func (t *translator) kernel(k *Kernel, into *Translation) {
	defer syntax.Locate(k.Pos)
	var varying *value
	for i, p := range k.Params {
		into.params = append(into.params, t.input(fmt.Sprint("x", i), p.Elem, p.Uniform))
		if !p.Uniform {
			varying = into.params[i]
		}
	}
	output := func(name string, v *value) *value {
		if v.node.Shape == formula.Uniform { // which no output may be
			truth := t.steps.To(k.Pos, varying, ir.Bool)
			v = t.apply(k.Pos, "Select", t.Call(k.Pos, "Equal", truth, truth), v, v)[0]
		}
		t.formula.Output(name, v.Value)
		return v
	}
	for i, v := range t.inline(k.Pos, k.function, nil, into.params) {
		into.results = append(into.results, output(fmt.Sprint("y", i), t.withUsualNaN(k.Pos, v)))
	}
	if t.Rounds > 0 {
		output(Doubt, t.doubt)
	}
}
