package suite

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// Arg gives the slice to a formula, or else its first element as a scalar.
func (s Slice) Arg(name string, scalar bool) formula.Arg {
	if scalar {
		n := formula.Number{Type: formula.TypeOfElem(s.Elem), Bits: s.At(0)}
		if s.Elem.Parts() == 2 {
			n.Imag = s.At(1)
		}
		return formula.ScalarArg(name, n)
	}
	return formula.SliceArg(name, formula.TypeOfElem(s.Elem), operand.Of(s.Bytes).Base, s.Len())
}
