package syntax

import (
	"go/token"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// functionOf returns the name in package expr of a binary operator.
func functionOf(op token.Token) string {
	return [...]string{
		token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Div", token.REM: "Mod",
		token.AND: "And", token.OR: "Or", token.XOR: "Xor", token.AND_NOT: "And", token.SHL: "Shl", token.SHR: "Shr",
		token.LAND: "And", token.LOR: "Or",
		token.EQL: "Equal", token.NEQ: "NotEqual", token.LSS: "Less", token.LEQ: "LessEq", token.GTR: "Greater", token.GEQ: "GreaterEq",
	}[op]
}

// Operate applies a binary operator that is no shift.
func (t Translator[V]) Operate(at token.Pos, op token.Token, x, y V) V {
	e := t.TypeOf(x)
	if t.checkOperator(at, op, e); t.TypeOf(y) != e {
		Refuse(at, "%v has a %s and a %s: convert one of them", op, e, t.TypeOf(y))
	}
	if op == token.AND_NOT {
		y = t.OnAnyInteger(at, "Not", y)
	}
	return t.OnAnyInteger(at, functionOf(op), x, y)
}

const notAPower = "^ is the exclusive or of integers: write pow(x, y)"

// checkOperator refuses what Go does not define, though a function of the operator's name may take the type.
func (t Translator[V]) checkOperator(at token.Pos, op token.Token, e ir.Elem) {
	defined := e != ir.Bool
	switch op {
	case token.LAND, token.LOR:
		defined = e == ir.Bool
	case token.REM, token.AND, token.OR, token.XOR, token.AND_NOT:
		defined = e.Integer()
	case token.EQL, token.NEQ:
		defined = true
	}
	switch {
	case defined:
	case op == token.XOR && e != ir.Bool:
		Refuse(at, notAPower)
	case op == token.REM && e != ir.Bool:
		Refuse(at, "%% is for integers: write mod(x, y)")
	default:
		Refuse(at, "%v is not defined for %s", op, e)
	}
}

// OnAnyInteger calls a function whose operands have one type. Integers of 8 and 16 bits, which steps do not take, go through 32.
func (t Translator[V]) OnAnyInteger(at token.Pos, name string, operands ...V) V {
	e := t.TypeOf(operands[len(operands)-1])
	operands = slices.Clone(operands)
	for i, x := range operands {
		operands[i] = t.widened(at, x)
	}
	result := t.Call(at, name, operands...)
	if t.TypeOf(result) == ir.Bool {
		return result
	}
	return t.narrowed(at, result, e)
}

func isNarrow(e ir.Elem) bool { return e.Integer() && e.Size() < 4 }

func (t Translator[V]) widened(at token.Pos, x V) V {
	if isNarrow(t.TypeOf(x)) {
		return t.To(at, x, ir.Int32)
	}
	return x
}

func (t Translator[V]) narrowed(at token.Pos, x V, e ir.Elem) V {
	if isNarrow(e) {
		return t.To(at, x, e)
	}
	return x
}

// To is expr.To.
func (t Translator[V]) To(at token.Pos, x V, e ir.Elem) V {
	if t.TypeOf(x) == e {
		return x
	}
	return t.Call(at, Instantiated("To", e), x)
}

// Convert is Go's conversion, which unlike expr.To drops the fraction of a float.
func (t Translator[V]) Convert(at token.Pos, x V, e ir.Elem) V {
	if t.TypeOf(x).Kind() == ir.KindFloat && e.Integer() {
		return t.Call(at, Instantiated("Convert", e), x, t.Mode(at, num.ToZero))
	}
	return t.To(at, x, e)
}

// Instantiated returns the name of a function with its type argument.
func Instantiated(name string, e ir.Elem) string { return name + "[" + string(e) + "]" }
