package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CAtanh() *Function {
	return defineByParts(Function{
		Name: "CAtanh", Device: "catanh", Doc: "the inverse hyperbolic tangent of x", Exact: "catanh(xr, xi)",
		Note:    "The branch cuts are the real axis outside [-1, 1].",
		Special: []string{"CAtanh(±0±0i) = ±0±0i", "CAtanh(±1±0i) = ±Inf±0i", "CAtanh(±Inf+1i) = ±0+Pi/2*i", "CAtanh(±0+NaNi) = ±0+NaNi", "CAtanh(±Inf+NaNi) = ±0+NaNi"},
	}, catanh)
}

func (Catalog) CAtan() *Function {
	return defineRotated(Function{
		Name: "CAtan", Device: "catan", Doc: "the arctangent of x", Exact: "catan(xr, xi)",
		Note:    "The branch cuts are the imaginary axis outside [-i, i].",
		Special: []string{"CAtan(x) = -i*CAtanh(i*x) for imag(x) that is not NaN", "CAtan(±0±0i) = ±0±0i", "CAtan(±0±1i) = ±0±Infi", "CAtan(NaN±Infi) = NaN±0i"},
	}, Catalog{}.CAtanh())
}

// catanh works in the first quadrant, and copies the signs of z = x + iy. There
//
//	atanh z = ¼·log(1 + 4x/|1-z|²) + ½i·atan2(2y, 1-|z|²).
//
// Where |1-z|² is out of range, it takes x/|z|² + iπ/2 for a huge z, and ½·log(2/y) for the real part at x = 1.
//
// Error budget of CAtanh and CAtan, in ULP, of the real part:
//
//	                          float32  float64
//	two roundings in |1-z|²      1.95     1.95
//	rounding the quotient        0.97     0.97
//	evaluating the logarithm     0.05     0.05
//	the last rounding            0.50     0.50
//	total                        3.47     3.47
func catanh(z Complex) Complex {
	w, x, y := z.Re.Width, Abs(z.Re), Abs(z.Im)
	limit := Pow2(w.MaxExp() - 7)
	gap := twoSum(x.Const(1), Neg(x))
	distance := FMA(gap.hi, gap.hi, FMA(y, y, Mul(Add(gap.hi, gap.hi), gap.lo)))
	unusual := Outside(distance, 1/limit, limit)
	pole := Equal(x, 1).And(Less(y, 1))

	// Beside a pole, 2/y is lowered so that it cannot overflow.
	lowered, down := w.FractionBits()+4, Pow2(-w.MaxExp()/2-4)
	shrunk := times(z, down)
	usual := []Float{Mul(x, 4), distance}
	ratio := RareAll(unusual, RareAll(unusual.And(isFinite(z)), []Float{
		Select(pole, Pow2(1-lowered), Abs(shrunk.Re)),
		Select(pole, y, squaredModulus(shrunk)),
	}, usual), usual)
	quotient := Div(ratio[0], ratio[1])
	log := logOperand{wide: fastTwoSum(x.Const(1), quotient)}.log()

	d := squaresOf(sortedParts(z)).lessOne()
	point := Complex{Re: Sub(0, d), Im: Add(y, y)}
	point = rareComplex(unusual, selectComplex(pole, point, Complex{Re: x.Const(-1), Im: x.Const(0)}), point)
	atanh := Complex{Re: Copysign(Mul(log, 0.25), z.Re), Im: Copysign(Mul(atan2(point.Im, point.Re), 0.5), z.Im)}

	re := Select(pole, Select(Equal(y, 0), Inf, FMA(log, 0.5, float64(lowered)*math.Ln2/2)), Mul(quotient, down))
	edge := Complex{
		Re: Canonical(Copysign(Select(isInfinity(z).Or(Equal(x, 0)), 0, re), z.Re)),
		Im: Select(Unordered(x, y).AndNot(IsInf(y)), NaN, atanh.Im),
	}
	return rareComplex(unusual, edge, atanh)
}
