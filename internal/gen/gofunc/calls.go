package gofunc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/devmath-go/devmath/internal/syntax"
)

// A frame is a function that is being inlined.
type frame struct {
	function      *types.Func
	caller        *frame
	info          *types.Info
	typeArguments []types.Type
	results       int // the slot of the first
	target        target
	targets       []*target // the loops and switches around the statement in hand
}

// call returns the results of a call or a conversion.
func (t *translator) call(e *ast.CallExpr) []*value {
	info := t.frame.info
	if info.Types[e.Fun].IsType() {
		return []*value{t.convert(e)}
	}
	switch callee := typeutil.Callee(info, e).(type) {
	case *types.Builtin:
		return []*value{t.builtin(e, callee.Name())}
	case *types.Func:
		var operands []*value
		if callee.Signature().Recv() != nil && callee.Pkg() != nil {
			if method, is := ast.Unparen(e.Fun).(*ast.SelectorExpr); is && info.Selections[method].Kind() == types.MethodVal {
				operands = t.list(method.X)
			}
		}
		if _, hasSource := t.pkg.functions[callee.Origin()]; !hasSource {
			return t.foreign(e, callee, operands)
		}
		return t.inline(e.Pos(), callee.Origin(), t.typeArguments(e), append(operands, t.list(e.Args...)...))
	}
	syntax.Refuse(e.Pos(), "a kernel has no closures or function values: declare a function in the package, and call it by its name")
	panic("unreachable")
}

// typeArguments returns those of a call.
func (t *translator) typeArguments(e *ast.CallExpr) (arguments []types.Type) {
	for node := range ast.Preorder(e.Fun) {
		if name, is := node.(*ast.Ident); is {
			if instance, generic := t.frame.info.Instances[name]; generic {
				for argument := range instance.TypeArgs.Types() {
					arguments = append(arguments, t.resolved(argument))
				}
				break
			}
		}
	}
	return arguments
}

func (t *translator) builtin(e *ast.CallExpr, name string) *value {
	switch name {
	case "min", "max":
		operands, function := t.list(e.Args...), "Min"
		if name == "max" {
			function = "Max"
		}
		for _, v := range operands[1:] {
			operands[0] = t.steps.OnAnyInteger(e.Pos(), function, operands[0], v)
		}
		return operands[0]
	case "len":
		return t.whole(int64(t.value(e.Args[0]).table.lengths[0]), t.elemOf(e.Pos(), t.frame.info.TypeOf(e)))
	case "panic":
		syntax.Refuse(e.Pos(), "a kernel cannot panic: return a NaN, or a further result that says what went wrong")
	}
	syntax.Refuse(e.Pos(), "of Go's built-in functions, a kernel has only min, max and len")
	panic("unreachable")
}

// inline translates a function that has its source, and returns its results.
func (t *translator) inline(at token.Pos, f *types.Func, typeArguments []types.Type, operands []*value) (results []*value) {
	d, signature := t.pkg.functions[f], f.Signature()
	for caller := t.frame; caller != nil; caller = caller.caller {
		if caller.function == f {
			syntax.Refuse(at, "%s calls itself, and a kernel has no recursion: write a loop", f.Name())
		}
	}
	switch {
	case d.Body == nil:
		syntax.Refuse(at, "%s has no body in Go", f.Name())
	case signature.Variadic() || signature.RecvTypeParams().Len() > 0:
		syntax.Refuse(at, "a kernel cannot call %s, which is variadic or a method of a generic type: write a plain function", f.Name())
	}
	t.pkg.checkSound(d.FuncDecl, d.in)
	t.frame = &frame{function: f, caller: t.frame, info: d.in.TypesInfo, typeArguments: typeArguments}
	outside, statement := len(t.flow.variables), t.at

	params := slices.Collect(signature.Params().Variables())
	if signature.Recv() != nil {
		params = slices.Insert(params, 0, signature.Recv())
	}
	for i, p := range params {
		if operands[i].table == nil {
			t.elemOf(p.Pos(), p.Type())
		}
		t.declare(p, operands[i])
	}
	t.frame.results = len(t.flow.variables)
	for r := range signature.Results().Variables() {
		if zero := t.withBits(t.elemOf(r.Pos(), r.Type()), 0); r.Name() != "" {
			t.declare(r, zero)
		} else {
			t.declare(r, nil)
		}
	}

	from := t.fork()
	t.block(d.Body.List)
	t.jump(&t.frame.target, token.RETURN)
	if t.join(from, t.arrivals(&t.frame.target, token.RETURN)...); t.flow == nil {
		syntax.Refuse(d.Pos(), "%s never returns", f.Name())
	}
	results = slices.Clone(t.flow.variables[t.frame.results:])
	t.flow.variables, t.frame, t.at = t.flow.variables[:outside], t.frame.caller, statement
	return results
}
