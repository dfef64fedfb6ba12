package expr

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

// Complex returns re + im·i: a complex64 for float32 parts, and a complex128 for float64 ones. Like [Real] and [Imag], it changes no bit.
func Complex[A, B Operand](re A, im B) Value {
	return apply(defs.Catalog{}.Complex(), kernel.Complex, 0, valueOf(re), valueOf(im))[0]
}

// Real returns the real part of the complex z.
func Real(z Value) Value { return apply(defs.Catalog{}.Real(), kernel.Real, 0, z)[0] }

// Imag returns the imaginary part of the complex z.
func Imag(z Value) Value { return apply(defs.Catalog{}.Imag(), kernel.Imag, 0, z)[0] }

// complexConstant returns a constant as the step that joins its parts.
func (f *Formula) complexConstant(user string, e ir.Elem, v formula.Number) *formula.Node {
	re, im := v.Parts()
	parts := []Value{{formula: f, node: f.constant(user, e.Part(), re)}, {formula: f, node: f.constant(user, e.Part(), im)}}
	return f.call(defs.Catalog{}.Complex(), kernel.Complex, ir.Variant{T: e.Part()}, parts)[0].node
}

// convertComplex converts part by part. A real x has the imaginary part +0.
func convertComplex(x Value, to ir.Elem, mode num.Rounding) Value {
	if x.node.Elem.Parts() == 1 {
		return Complex(convertReal(x, to.Part(), mode), 0)
	}
	return Complex(convertReal(Real(x), to.Part(), mode), convertReal(Imag(x), to.Part(), mode))
}
