package syntax

import (
	"go/constant"
	"go/token"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// Mode returns the operand that stands for a rounding mode.
func (t Translator[V]) Mode(at token.Pos, mode num.Rounding) V {
	return t.Typed(at, constant.MakeInt64(int64(mode)), ir.Uint8)
}

// mostConstantBits bounds a whole constant, as a few characters could otherwise ask for any amount of memory.
const mostConstantBits = 2048

func isNumber(c constant.Value) bool {
	return c.Kind() == constant.Int || c.Kind() == constant.Float || c.Kind() == constant.Complex
}

// Checked refuses a constant that is too large to go on with.
func Checked(at token.Pos, c constant.Value) constant.Value {
	if c.Kind() == constant.Unknown || c.Kind() == constant.Int && constant.BitLen(c) > mostConstantBits {
		Refuse(at, "the constant is too large")
	}
	return c
}

func foldUnary(at token.Pos, op token.Token, x constant.Value) constant.Value {
	switch {
	case (op == token.ADD || op == token.SUB) && isNumber(x), op == token.XOR && x.Kind() == constant.Int, op == token.NOT && x.Kind() == constant.Bool:
	default:
		Refuse(at, "the sign %v is not defined for %v", op, x)
	}
	return constant.UnaryOp(op, x, 0)
}

// foldBinary computes with constants as Go does: exactly, and so that 1/2 is 0.
func foldBinary(at token.Pos, op token.Token, x, y constant.Value) constant.Value {
	numbers, bools := isNumber(x) && isNumber(y), x.Kind() == constant.Bool && y.Kind() == constant.Bool
	whole, ordered := x.Kind() == constant.Int && y.Kind() == constant.Int, x.Kind() != constant.Complex && y.Kind() != constant.Complex
	switch op {
	case token.SHL, token.SHR:
		if numbers {
			return foldShift(at, op, constant.ToInt(x), constant.ToInt(y))
		}
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		if numbers && ordered || (numbers || bools) && (op == token.EQL || op == token.NEQ) {
			return constant.MakeBool(constant.Compare(x, op, y))
		}
	case token.LAND, token.LOR:
		if bools {
			return constant.BinaryOp(x, op, y)
		}
	case token.XOR:
		if !whole {
			Refuse(at, notAPower)
		}
		return constant.BinaryOp(x, op, y)
	case token.ADD, token.SUB, token.MUL, token.QUO, token.REM, token.AND, token.OR, token.AND_NOT:
		if !numbers || !whole && op != token.ADD && op != token.SUB && op != token.MUL && op != token.QUO {
			break
		}
		if (op == token.QUO || op == token.REM) && constant.Sign(y) == 0 {
			Refuse(at, "the constant is divided by zero")
		}
		if op == token.QUO && whole {
			op = token.QUO_ASSIGN // which is how package constant asks for the division of integers
		}
		return Checked(at, constant.BinaryOp(x, op, y))
	}
	Refuse(at, "%v is not defined for %v and %v", op, x, y)
	panic("unreachable")
}

func foldShift(at token.Pos, op token.Token, x, count constant.Value) constant.Value {
	if x.Kind() != constant.Int || count.Kind() != constant.Int {
		Refuse(at, "%v is for integers", op)
	}
	bits, exact := constant.Uint64Val(count)
	if !exact || bits > mostConstantBits {
		Refuse(at, "the count of a shift must be from 0 to %d", mostConstantBits)
	}
	return Checked(at, constant.Shift(x, op, uint(bits)))
}
