package examples

import "github.com/devmath-go/devmath/expr"

// NBody gives the acceleration (ax, ay, az) of each body at (x, y, z), by the gravity of all the sources at (sx, sy, sz).
// Those may be the same bodies, and their mass includes the constant of gravitation. All are float32.
//
//	a = Σ mass·d / (|d|² + softening²)^(3/2), where d leads from the body to a source
//
// The bodies are rows and the sources columns, so the pairs take no memory. No step overflows unless a term does, in any units.
// A softening below 2⁻¹²³ counts as that, so a body does not pull itself. A coordinate that is not finite gives NaN.
var NBody = expr.MustCompile(func(f *expr.Formula) {
	// Lengths are divided by 8, so that their sums cannot overflow. That is done once for each body and each source.
	axes, eighth := []string{"x", "y", "z"}, func(length expr.Value) expr.Value { return expr.Mul(length, 0.125) }
	mass := eighth(eighth(expr.ColumnInput[float32](f, "mass")))
	softening := expr.Max(eighth(expr.Abs(expr.Parameter[float32](f, "softening"))), 0x1p-126)
	var d [3]expr.Value
	size := softening
	for i, axis := range axes {
		d[i] = expr.Sub(eighth(expr.ColumnInput[float32](f, "s"+axis)), eighth(expr.RowInput[float32](f, axis)))
		size = expr.Add(size, expr.Abs(d[i]))
	}

	// The cube of a distance would overflow at the size of the solar system, in metres. So each pair gets a unit of
	// its own. Inverting the bits of an exponent gives the power of two that brings the size to between 2 and 4.
	const exponent = 0x7F800000
	scale := expr.FromBits[float32](expr.Xor(expr.And(expr.Bits(size), exponent), exponent))
	softening = expr.Mul(softening, scale)
	square := expr.Mul(softening, softening)
	for i := range d {
		d[i] = expr.Mul(d[i], scale)
		square = expr.FMA(d[i], d[i], square)
	}
	pull := expr.Div(mass, expr.Mul(square, expr.Sqrt(square)))
	for i, axis := range axes {
		f.Output("a"+axis, expr.Sum(expr.Mul(expr.Mul(expr.Mul(d[i], pull), scale), scale)))
	}
})
