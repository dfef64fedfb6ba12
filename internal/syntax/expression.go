// Package syntax translates Go's expressions into the steps of a formula. It serves
// expr.Parse, whose text has no declarations, and devmathgen, whose source has been type-checked.
package syntax

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"

	"github.com/devmath-go/devmath/internal/ir"
)

// An Error is a fault in the source. It leaves a translation as a panic, which the front end recovers.
type Error struct {
	Pos     token.Pos
	Message string
}

// Refuse ends a translation.
func Refuse(at token.Pos, format string, args ...any) { panic(Error{at, fmt.Sprintf(format, args...)}) }

// Try returns the fault that ends a translation, or nil.
func Try(translate func()) (fault *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Error:
			fault = &cause
		default:
			panic(cause)
		}
	}()
	translate()
	return nil
}

// Locate, when deferred, gives a fault that package expr finds its position in the source.
func Locate(at token.Pos) {
	switch fault := recover().(type) {
	case nil:
	case interface{ Cause() string }:
		Refuse(at, "%s", fault.Cause())
	default:
		panic(fault)
	}
}

// An Operand is a value of the formula, or else a Constant that has no type yet.
type Operand[V any] struct {
	Value    V
	Constant constant.Value
}

// A Front is what differs between the front ends. V is its kind of value.
type Front[V any] interface {
	// Call adds a step, by its name as expr.Apply takes it.
	Call(at token.Pos, name string, operands ...V) V
	// Typed gives a constant a type.
	Typed(at token.Pos, c constant.Value, e ir.Elem) V
	TypeOf(V) ir.Elem

	// Primary returns the value of an expression that the front end translates itself. That includes all that have no operator.
	Primary(e ast.Expr) (o Operand[V], ok bool)
	// Provided evaluates an expression that Go reaches only where the condition is as given.
	Provided(condition V, is bool, evaluate func())
}

// A Translator adds steps to the formula of a front end.
type Translator[V any] struct{ Front[V] }

// Expression returns the value of e.
func (t Translator[V]) Expression(e ast.Expr) Operand[V] {
	if o, ok := t.Primary(e); ok {
		return o
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.Expression(e.X)
	case *ast.UnaryExpr:
		return t.unary(e.OpPos, e.Op, t.Expression(e.X))
	case *ast.BinaryExpr:
		if star, isPower := e.Y.(*ast.StarExpr); isPower && e.Op == token.MUL && star.Pos() == e.OpPos+1 {
			Refuse(e.OpPos, "** is not an operator: write pow(x, y)")
		}
		x := t.Expression(e.X)
		var y Operand[V]
		if (e.Op == token.LAND || e.Op == token.LOR) && x.Constant == nil && t.TypeOf(x.Value) == ir.Bool {
			t.Provided(x.Value, e.Op == token.LAND, func() { y = t.Expression(e.Y) })
		} else {
			y = t.Expression(e.Y)
		}
		return t.Binary(e.OpPos, e.Op, x, y)
	case *ast.StarExpr:
		Refuse(e.Pos(), "a formula has no pointers: pass the value itself")
	case *ast.FuncLit:
		Refuse(e.Pos(), "a formula has no closures: declare a function in the package")
	case *ast.SliceExpr:
		Refuse(e.Pos(), "a formula works on one element, and cannot take a slice")
	}
	Refuse(e.Pos(), "a formula has only numbers and bools, with their operators and functions")
	panic("unreachable")
}

// Binary applies one of Go's operators.
func (t Translator[V]) Binary(at token.Pos, op token.Token, x, y Operand[V]) Operand[V] {
	switch {
	case x.Constant != nil && y.Constant != nil:
		return Operand[V]{Constant: foldBinary(at, op, x.Constant, y.Constant)}
	case op == token.SHL || op == token.SHR:
		return Operand[V]{Value: t.shift(at, op, x, y)}
	case x.Constant != nil:
		t.checkOperator(at, op, t.TypeOf(y.Value))
		x.Value = t.Typed(at, x.Constant, t.TypeOf(y.Value))
	case y.Constant != nil:
		t.checkOperator(at, op, t.TypeOf(x.Value))
		y.Value = t.Typed(at, y.Constant, t.TypeOf(x.Value))
	}
	return Operand[V]{Value: t.Operate(at, op, x.Value, y.Value)}
}

func (t Translator[V]) shift(at token.Pos, op token.Token, x, count Operand[V]) V {
	switch {
	case count.Constant != nil:
		count.Value = t.Typed(at, count.Constant, ir.Uint64)
	case x.Constant != nil:
		x.Value = t.Typed(at, x.Constant, t.TypeOf(count.Value))
	}
	e := t.TypeOf(x.Value)
	if !e.Integer() {
		Refuse(at, "%v is not defined for %s", op, e)
	}
	return t.narrowed(at, t.Call(at, functionOf(op), t.widened(at, x.Value), count.Value), e)
}

func (t Translator[V]) unary(at token.Pos, op token.Token, x Operand[V]) Operand[V] {
	if op == token.AND {
		Refuse(at, "a formula has no pointers: pass the value itself")
	}
	if x.Constant != nil {
		return Operand[V]{Constant: foldUnary(at, op, x.Constant)}
	}
	switch e := t.TypeOf(x.Value); {
	case op == token.ADD && e != ir.Bool:
		return x
	case op == token.SUB && e != ir.Bool:
		return Operand[V]{Value: t.OnAnyInteger(at, "Neg", x.Value)}
	case op == token.NOT && e == ir.Bool, op == token.XOR && e.Integer():
		return Operand[V]{Value: t.OnAnyInteger(at, "Not", x.Value)}
	default:
		Refuse(at, "the sign %v is not defined for %s", op, e)
		panic("unreachable")
	}
}
