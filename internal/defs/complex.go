package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func complexUnary(f func(z Complex) Complex) func(*Call) {
	return func(c *Call) { c.SetComplex("dst", f(c.Complex("x"))) }
}

func complexBinary(f func(x, y Complex) Complex) func(*Call) {
	return func(c *Call) { c.SetComplex("dst", f(c.Complex("x"), c.Complex("y"))) }
}

// defineByParts defines a function of one argument, each part of which is within 4 of its own ULP.
func defineByParts(f Function, body func(z Complex) Complex) *Function {
	f.Family, f.Body, f.MaxULP = ComplexFamily, complexUnary(body), 4
	f.ReadsNaNSign = true // where Annex G leaves the sign of a part open, it may follow that of a NaN
	f.Note += " Each part is measured in its own ULP. The special cases are those of Annex G of C."
	return define(f)
}

func rareComplex(m Mask, unusual, usual Complex) Complex {
	parts := RareAll(m, []Float{unusual.Re, unusual.Im}, []Float{usual.Re, usual.Im})
	return Complex{Re: parts[0], Im: parts[1]}
}

func selectComplex(m Mask, a, b Complex) Complex {
	return Complex{Re: Select(m, a.Re, b.Re), Im: Select(m, a.Im, b.Im)}
}

func eachPart(z Complex, f func(Float) Float) Complex { return Complex{Re: f(z.Re), Im: f(z.Im)} }

func times[F Real](z Complex, factor F) Complex {
	return eachPart(z, func(v Float) Float { return Mul(v, factor) })
}

// scaled returns z·2**floor(n).
func scaled(z Complex, n Float) Complex {
	return eachPart(z, func(v Float) Float { return Scale(v, n) })
}

func squaredModulus(z Complex) Float { return FMA(z.Re, z.Re, Mul(z.Im, z.Im)) }

// isInfinity reports whether a part of z is infinite, whatever the other is.
func isInfinity(z Complex) Mask { return Equal(largestOf(z.Re, z.Im), Inf) }

func isFinite(z Complex) Mask { return Less(sizeOf(z), Inf) }

func isZero(z Complex) Mask { return Equal(z.Re, 0).And(Equal(z.Im, 0)) }

// isSteep reports whether the imaginary part has the larger magnitude. NaN counts as the largest.
func isSteep(z Complex) Mask { return ILess(Bits(Abs(z.Re)), Bits(Abs(z.Im))) }

// sortedParts returns the magnitudes of the parts, in the order of [isSteep].
func sortedParts(z Complex) (small, large Float) {
	return Select(isSteep(z), Abs(z.Re), Abs(z.Im)), Select(isSteep(z), Abs(z.Im), Abs(z.Re))
}

// largestOf returns the largest magnitude among the parts that are not NaN.
func largestOf(parts ...Float) Float {
	largest := parts[0].Const(0)
	for _, v := range parts {
		largest = Max(Abs(v), largest)
	}
	return largest
}

// sizeOf returns the larger magnitude of the parts, or NaN if one is.
func sizeOf(z Complex) Float { return FromBits(IMax(Bits(Abs(z.Re)), Bits(Abs(z.Im)))) }

// binade returns e and 2**-e, for the exponent e nearest to that of a size such that both powers are normal.
// A size that is not finite counts as 1, which spares its lane a slow underflow.
func binade(size Float) (e, inverse Float) {
	w := size.Width
	normal := Clamp(Select(Less(size, Inf), size, 1), w.MinNormal(), 1/w.MinNormal())
	return NormalExponent(normal), FromBits(ISub(2*w.Bits(1), And(Bits(normal), w.Bits(Inf))))
}
