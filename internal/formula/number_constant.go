package formula

import (
	"fmt"
	"go/constant"
	"go/token"
	"math"
)

// NumberOfConstant returns an exact constant as a number that rounds to any type as the constant itself does.
func NumberOfConstant(c constant.Value) (Number, error) {
	if c.Kind() == constant.Bool {
		return NumberOf(constant.BoolVal(c)), nil
	}
	if whole := constant.ToInt(c); whole.Kind() == constant.Int {
		if v, exact := constant.Int64Val(whole); exact {
			return NumberOf(v), nil
		}
		if v, exact := constant.Uint64Val(whole); exact {
			return NumberOf(v), nil
		}
	}
	re, _ := constant.Float64Val(constant.Real(c))
	im, _ := constant.Float64Val(constant.Imag(c))
	switch {
	case math.IsInf(re, 0) || math.IsInf(im, 0):
		return Number{}, fmt.Errorf("the constant %v overflows float64", c)
	case re == 0 && im == 0:
		return Number{}, fmt.Errorf("the constant %v rounds to zero in float64", c)
	case im != 0:
		return NumberOf(complex(re, im)), nil
	}
	n := NumberOf(re)
	n.residual = int8(constant.Sign(constant.BinaryOp(constant.Real(c), token.SUB, constant.MakeFloat64(re))))
	return n, nil
}
