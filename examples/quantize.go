package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// QuantizeInt8 stores each row of x, a block of perhaps 32, as the int8 codes q and one scale. Both x and scale
// are float32. The largest magnitude gets the code ±127, and q·scale is within about half a scale of x.
//
// A scale is never less than 2⁻¹²⁶, so a block of zeros or of tiny values needs no special case in a decoder.
// A block with a NaN or an infinity gets such a scale, and so decodes to NaN throughout.
var QuantizeInt8 = quantizer[int8](math.MaxInt8)

// QuantizeFloat8 is [QuantizeInt8] for codes of type [num.Float8E4M3], the largest of which is ±448.
// So q·scale is within about 1/16 of x, or else within 2⁻¹⁰ of a scale.
var QuantizeFloat8 = quantizer[num.Float8E4M3](num.MaxFloat8E4M3)

func quantizer[Code num.Number](largestCode float64) *expr.Program {
	return expr.MustCompile(func(f *expr.Formula) {
		x := expr.Input[float32](f, "x")
		// MaxOf skips a NaN. As integers, magnitudes keep their order, and a NaN is above them all.
		peak := expr.FromBits[float32](expr.MaxOf(expr.Bits(expr.Abs(x))))
		// Rounding down keeps the largest code from decoding to an infinity.
		scale := expr.Max(expr.DivRounded(peak, largestCode, num.ToZero), 0x1p-126)
		f.Output("scale", scale)
		f.Output("q", expr.To[Code](expr.Mul(x, expr.Recip(scale))))
	})
}
