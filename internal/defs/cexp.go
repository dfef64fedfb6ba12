package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CExp() *Function {
	return defineByParts(Function{
		Name: "CExp", Device: "cexp", Doc: "e**x", Exact: "cexp(xr, xi)",
		Special: []string{
			"CExp(0±0i) = 1±0i", "CExp(+Inf±0i) = +Inf±0i", "CExp(-Inf±1i) = +0±0i",
			"CExp(+Inf+Infi) = +Inf+NaNi", "CExp(1+Infi) = NaN+NaNi", "CExp(NaN±0i) = NaN±0i",
		},
	}, cexp)
}

// cexp is e**x·(cos y + i·sin y), for z = x + iy. Each factor comes from the method of the real function.
// A relative error of half a last place in a factor can be a whole last place of the product.
//
// Error budget of CExp, in ULP:
//
//	                                 float32  float64
//	fits and tables, there              0.31     0.14
//	roundings in the sine or cosine     1.50     1.43
//	roundings in e**x                   0.55     0.56
//	the last rounding                   0.50     0.50
//	total                               2.86     2.63
func cexp(z Complex) Complex {
	return expTimes(z, cis(z.Im), func(r Float) Float { return r })
}

// cis returns cos y + i·sin y, for a finite y.
func cis(y Float) Complex {
	a := reduceAngle(y)
	return Complex{Re: a.cos(), Im: MulSign(a.sin(), y)}
}

// productLimit is a magnitude of x beyond which e**x times any float is zero or infinite.
func productLimit(w Width) float64 { return ByWidth(w, 200.0, 1500) }

// headroom is the exponent of an exponential that stands in for one out of range.
// Its product with a subnormal sine is normal.
const headroom = 64

// expTimes returns e**z, given its direction cos y + i·sin y. It passes the remainder r of the real part
// through refine. Where e**x alone is out of range, a part may not be, so the power of two is applied last.
func expTimes(z, direction Complex, refine func(r Float) Float) Complex {
	x, y, w := z.Re, z.Im, z.Re.Width
	unusual := largeExponent(x).Or(largeAngle(y))
	a := Rare(unusual, Clamp(x, -productLimit(w), productLimit(w)), x)
	n := Nearest(a, math.Log2E, expTableBits)
	fraction := baseE.fraction(n, refine(baseE.remainder(a, n)))
	power := times(direction, Rare(unusual, Mul(fraction, Pow2(headroom)), n.Scale(fraction)))

	vanishes := Equal(x, -Inf)
	edge := Complex{
		Re: Select(vanishes, 0, Select(Equal(x, Inf), Inf, NaN)),
		Im: Select(Equal(y, 0), y, Select(vanishes, Select(Less(y, 0), NegZero, 0), NaN)),
	}
	return rareComplex(unusual, selectComplex(hasDirection(z), scaled(power, Sub(n.Value, headroom)), edge), power)
}

// hasDirection reports whether e**z is a number, zero or infinity at a known angle.
func hasDirection(z Complex) Mask { return IsFinite(z.Im).AndNot(IsNaN(z.Re)) }
