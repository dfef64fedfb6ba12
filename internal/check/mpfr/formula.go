//go:build mpfr

package mpfr

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// A Formula is one or more expressions, with commas between them.
type Formula struct {
	// Mode matters only to the sign of a sum that is exactly zero.
	Mode      num.Rounding
	format    format.Format
	results   []ast.Expr
	variables []string
}

// Parse returns the formula with the given variables. It panics if the text is not one.
func Parse(text string, f format.Format, variables ...string) *Formula {
	list, err := parser.ParseExpr("results(" + text + ")")
	if err != nil {
		panic(fmt.Sprintf("mpfr: formula %q: %v", text, err))
	}
	return &Formula{format: f, results: list.(*ast.CallExpr).Args, variables: variables}
}

// Eval returns the value of each expression, at the precision of the first argument.
func (f *Formula) Eval(args ...Real) []Real { return f.evalAll(f.results, args) }

func (f *Formula) evalAll(expressions []ast.Expr, args []Real) []Real {
	values := make([]Real, 0, len(expressions))
	for _, e := range expressions {
		if c, ok := e.(*ast.CallExpr); ok && isComplex(c.Fun.(*ast.Ident).Name) {
			values = append(values, callComplex(c.Fun.(*ast.Ident).Name, f.evalAll(c.Args, args))...)
		} else {
			values = append(values, f.eval(e, args))
		}
	}
	return values
}

var operators = map[token.Token]string{token.ADD: "add", token.SUB: "sub", token.MUL: "mul", token.QUO: "div"}

func (f *Formula) eval(e ast.Expr, args []Real) Real {
	like := args[0]
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.eval(e.X, args)
	case *ast.BasicLit:
		return parse(e.Value, like.Precision())
	case *ast.Ident:
		if i := slices.Index(f.variables, e.Name); i >= 0 {
			return args[i]
		}
		switch e.Name {
		case "inf":
			return like.Const(ir.Inf)
		case "nan":
			return like.Const(ir.NaN)
		case "minnormal":
			return like.Const(f.format.MinNormal())
		}
		return call("const_"+e.Name, like.Precision(), modes[num.ToNearestEven])
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return f.eval(e.X, args).Apply("neg")
		}
	case *ast.BinaryExpr:
		x, y := f.eval(e.X, args), f.eval(e.Y, args)
		if name, ok := operators[e.Op]; ok {
			return call(name, like.Precision(), modes[f.Mode], x, y)
		}
		return like.truth(compare(e.Op, x, y))
	case *ast.CallExpr:
		name := e.Fun.(*ast.Ident).Name
		if name == "when" {
			if f.eval(e.Args[0], args).Regular() {
				return f.eval(e.Args[1], args)
			}
			return f.eval(e.Args[2], args)
		}
		operands := f.evalAll(e.Args, args)
		if composite, ok := inFormat[name]; ok {
			return composite(f.format, operands)
		}
		if composite, ok := composites[name]; ok {
			return composite(operands)
		}
		return call(name, like.Precision(), modes[f.Mode], operands...)
	}
	panic(fmt.Sprintf("mpfr: %T in a formula", e))
}

func (x Real) truth(b bool) Real {
	if b {
		return x.Const(1)
	}
	return x.Const(0)
}

// compare applies a comparison, && or ||.
func compare(op token.Token, x, y Real) bool {
	// Values that differ may round to one float64, so where it can, this compares their difference with 0.
	a, b := x.Float64(), y.Float64()
	if difference := x.Sub(y); difference.Regular() {
		a, b = float64(difference.c.sign), 0
	}
	switch op {
	case token.LSS:
		return a < b
	case token.LEQ:
		return a <= b
	case token.GTR:
		return a > b
	case token.GEQ:
		return a >= b
	case token.EQL:
		return a == b
	case token.NEQ:
		return a != b
	case token.LAND:
		return x.Regular() && y.Regular()
	case token.LOR:
		return x.Regular() || y.Regular()
	}
	panic(fmt.Sprintf("mpfr: operator %v in a formula", op))
}
