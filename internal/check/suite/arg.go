package suite

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// Arg gives the slice to a formula, or else its first element as a scalar.
func (s Slice) Arg(name string, scalar bool) formula.Arg {
	if scalar {
		return formula.Arg{Role: formula.Scalar, Name: name, Type: formula.TypeOfElem(s.Elem), Value: s.At(0)}
	}
	return formula.Arg{Role: formula.Slice, Name: name, Type: formula.TypeOfElem(s.Elem), Base: operand.Of(s.Bytes).Base, Value: uint64(s.Len())}
}
