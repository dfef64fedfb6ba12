package workload

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
)

var operators = map[token.Token]string{token.ADD: "add", token.SUB: "sub", token.MUL: "mul", token.QUO: "div", token.LSS: "less"}

// A reader turns the text of a formula into steps. The texts are this package's own, so a fault in one is a panic.
type reader struct {
	columns int
	arrays  []*Array
	steps   []*Step
	named   map[string]*Step
}

func parse(text string, columns int) ([]*Array, []*Step) {
	function, err := parser.ParseExpr("func() {" + text + "\n}")
	if err != nil {
		panic(fmt.Sprintf("workload: %v in %s", err, text))
	}
	r := &reader{columns: columns, named: map[string]*Step{}}
	for _, statement := range function.(*ast.FuncLit).Body.List {
		assignment := statement.(*ast.AssignStmt)
		for _, left := range assignment.Lhs {
			name := left.(*ast.Ident).Name
			if assignment.Tok == token.DEFINE {
				r.named[name] = r.declare(name, assignment.Rhs[0])
			} else {
				r.named[name] = r.output(name, r.expression(assignment.Rhs[0]))
			}
		}
	}
	return r.arrays, r.steps
}

// declare returns the value of "name := e".
func (r *reader) declare(name string, e ast.Expr) *Step {
	if call, ok := e.(*ast.CallExpr); ok {
		switch kind := types.ExprString(call.Fun); kind {
		case "input", "column":
			a := &Array{Name: name, Input: true, Column: kind == "column", Lo: mustBeNumber(call.Args[0]), Hi: mustBeNumber(call.Args[1])}
			r.arrays = append(r.arrays, a)
			return r.add(&Step{Op: Load, Shape: PerElement, Array: a})
		case "parameter":
			return r.add(&Step{Op: Parameter, Label: name, Value: mustBeNumber(call.Args[0])})
		}
	}
	return r.expression(e)
}

func (r *reader) output(name string, result *Step) *Step {
	if i := slices.IndexFunc(r.arrays, func(a *Array) bool { return a.Name == name }); i >= 0 {
		r.arrays[i].Result = result
	} else {
		r.arrays = append(r.arrays, &Array{Name: name, Row: result.Shape == PerRow, Result: result})
	}
	return result
}

func (r *reader) expression(e ast.Expr) *Step {
	if value, ok := number(e); ok {
		return r.add(&Step{Op: Constant, Value: value})
	}
	switch e := e.(type) {
	case *ast.Ident:
		if step := r.named[e.Name]; step != nil {
			return step
		}
	case *ast.ParenExpr:
		return r.expression(e.X)
	case *ast.UnaryExpr:
		return r.apply("neg", r.expression(e.X))
	case *ast.BinaryExpr:
		return r.apply(operators[e.Op], r.expression(e.X), r.expression(e.Y))
	case *ast.CallExpr:
		var operands []*Step
		for _, arg := range e.Args {
			operands = append(operands, r.expression(arg))
		}
		function := types.ExprString(e.Fun)
		if function == "mean" {
			return r.apply("div", r.apply("sum", operands...), r.add(&Step{Op: Constant, Value: float64(r.columns)}))
		}
		return r.apply(function, operands...)
	}
	panic("workload: cannot read " + types.ExprString(e))
}

func (r *reader) apply(op string, operands ...*Step) *Step {
	if _, known := operations[op]; !known {
		panic(fmt.Sprintf("workload: there is no operation %q", op))
	}
	s := &Step{Op: op, Operands: operands}
	for _, operand := range operands {
		s.Shape = max(s.Shape, operand.Shape)
	}
	if s.Reduces() {
		s.Shape = PerRow
	}
	return r.add(s)
}

func (r *reader) add(s *Step) *Step {
	s.Name = "t" + strconv.Itoa(len(r.steps))
	r.steps = append(r.steps, s)
	return s
}

// number returns the value of a literal, of pi, or of a negation, product or quotient of such numbers.
func number(e ast.Expr) (value float64, ok bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		value, err := strconv.ParseFloat(e.Value, 64)
		return value, err == nil
	case *ast.Ident:
		return math.Pi, e.Name == "pi"
	case *ast.ParenExpr:
		return number(e.X)
	case *ast.UnaryExpr:
		value, ok := number(e.X)
		return -value, ok
	case *ast.BinaryExpr:
		x, xOK := number(e.X)
		y, yOK := number(e.Y)
		switch e.Op {
		case token.MUL:
			return x * y, xOK && yOK
		case token.QUO:
			return x / y, xOK && yOK
		}
	}
	return 0, false
}

func mustBeNumber(e ast.Expr) float64 {
	value, ok := number(e)
	if !ok {
		panic("workload: " + types.ExprString(e) + " is not a number")
	}
	return value
}
