package gofunc

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
)

// value returns that of an expression, or its table.
func (t *translator) value(e ast.Expr) *value { return t.steps.Expression(e).Value }

// list returns the values of some expressions, or the results of a lone call.
func (t *translator) list(expressions ...ast.Expr) (values []*value) {
	for _, e := range expressions {
		if call, is := ast.Unparen(e).(*ast.CallExpr); is && t.frame.info.Types[e].Value == nil {
			values = append(values, t.call(call)...)
		} else {
			values = append(values, t.value(e))
		}
	}
	return values
}

// Primary gives every constant its type, which the checker has found.
func (t *translator) Primary(e ast.Expr) (syntax.Operand[*value], bool) {
	v := t.primary(e)
	return syntax.Operand[*value]{Value: v}, v != nil
}

func (t *translator) primary(e ast.Expr) *value {
	info := t.frame.info
	if c := info.Types[e].Value; c != nil && c.Kind() == constant.String {
		return tableOfString(e.Pos(), constant.StringVal(c))
	} else if c != nil {
		return t.Typed(e.Pos(), c, t.elemOf(e.Pos(), info.TypeOf(e)))
	}
	switch e := e.(type) {
	case *ast.Ident:
		return t.variable(e)
	case *ast.CallExpr:
		return t.call(e)[0]
	case *ast.CompositeLit:
		if _, isArray := info.TypeOf(e).Underlying().(*types.Array); isArray {
			return &value{table: t.tableOf(e, info)}
		}
		return t.withBits(t.elemOf(e.Pos(), info.TypeOf(e)), 0) // the only literal of a narrow float
	case *ast.IndexExpr:
		indexed := t.value(e.X)
		return t.index(e.Lbrack, indexed.table, t.value(e.Index))
	case *ast.SelectorExpr:
		if _, isField := info.Selections[e]; !isField {
			syntax.Refuse(e.Pos(), "a kernel can use only the constants of another package: make %s a uniform parameter", types.ExprString(e))
		}
		t.elemOf(e.Pos(), info.TypeOf(e.X))
	case *ast.BinaryExpr:
		if _, isStruct := t.resolved(info.TypeOf(e.X)).Underlying().(*types.Struct); isStruct {
			return t.compare(e.OpPos, e.Op, t.value(e.X), t.value(e.Y))
		}
		if _, isArray := info.TypeOf(e.X).Underlying().(*types.Array); isArray {
			t.elemOf(e.OpPos, info.TypeOf(e.X))
		}
	}
	return nil
}

// compare is == or !=, which take the floats of package num for the structs that they are, and compare their bits.
func (t *translator) compare(at token.Pos, op token.Token, x, y *value) *value {
	if t.TypeOf(x).Encoded() {
		x, y = t.function(at, "Bits", x)[0], t.function(at, "Bits", y)[0]
	}
	return t.steps.Operate(at, op, x, y)
}

func (t *translator) variable(name *ast.Ident) *value {
	variable, isVariable := t.frame.info.Uses[name].(*types.Var)
	if !isVariable {
		t.elemOf(name.Pos(), t.frame.info.TypeOf(name))
	}
	if slot, isLocal := t.slots[variable]; isLocal {
		return t.flow.variables[slot]
	}
	return &value{table: t.tableOfPackage(name.Pos(), variable)}
}

// convert is Go's conversion.
func (t *translator) convert(call *ast.CallExpr) *value {
	at, to := call.Pos(), t.elemOf(call.Pos(), t.frame.info.TypeOf(call))
	if c := t.frame.info.Types[call.Args[0]].Value; c != nil { // to a type parameter
		return t.Typed(at, c, to)
	}
	x := t.value(call.Args[0])
	if from := t.TypeOf(x); t.DoubtsUnspecified && from.Kind() == ir.KindFloat && to.Integer() {
		least, beyond := 0.0, math.Ldexp(1, 8*to.Size())
		if to.Signed() {
			least, beyond = -beyond/2, beyond/2
		}
		fits := t.and(t.Call(at, "LessEq", t.float(least, from), x), t.Call(at, "Less", x, t.float(beyond, from)))
		t.doubtIf(t.not(fits))
	}
	return t.steps.Convert(at, x, to)
}
