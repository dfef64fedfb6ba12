package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CSinh() *Function {
	return defineByParts(Function{
		Name: "CSinh", Device: "csinh", Doc: "the hyperbolic sine of x", Exact: "csinh(xr, xi)",
		Special: []string{"CSinh(±0±0i) = ±0±0i", "CSinh(±Inf±0i) = ±Inf±0i", "CSinh(±0+Infi) = ±0+NaNi", "CSinh(±Inf+NaNi) = ±Inf+NaNi", "CSinh(NaN±0i) = NaN±0i"},
	}, csinh)
}

func (Catalog) CCosh() *Function {
	return defineByParts(Function{
		Name: "CCosh", Device: "ccosh", Doc: "the hyperbolic cosine of x", Exact: "ccosh(xr, xi)",
		Special: []string{"CCosh(0±0i) = 1±0i", "CCosh(+Inf±0i) = +Inf±0i", "CCosh(0+Infi) = NaN+0i", "CCosh(±Inf+NaNi) = +Inf+NaNi", "CCosh(NaN±0i) = NaN±0i"},
	}, ccosh)
}

func (Catalog) CSin() *Function {
	return defineRotated(Function{
		Name: "CSin", Device: "csin", Doc: "the sine of x", Exact: "csin(xr, xi)",
		Special: []string{"CSin(x) = -i*CSinh(i*x)", "CSin(±0±0i) = ±0±0i", "CSin(±0±Infi) = ±0±Infi", "CSin(+Inf±0i) = NaN±0i"},
	}, Catalog{}.CSinh())
}

func (Catalog) CCos() *Function {
	return defineByParts(Function{
		Name: "CCos", Device: "ccos", Doc: "the cosine of x", Exact: "ccos(xr, xi)",
		Special: []string{"CCos(x) = CCosh(i*x)", "CCos(0+0i) = 1-0i", "CCos(0+Infi) = +Inf-0i", "CCos(NaN±Infi) = +Inf+NaNi"},
	}, func(z Complex) Complex { return ccosh(Complex{Re: Neg(z.Im), Im: z.Re}) })
}

// csinh is sinh x·cos y + i·cosh x·sin y, for z = x + iy. Each factor comes from the method of the real function.
//
// Error budget of CSinh, CCosh, CSin and CCos, in ULP:
//
//	                                        float32  float64
//	fits and tables, there                     0.29     0.13
//	roundings in sin y or cos y                1.52     1.38
//	roundings in sinh x or cosh x              0.51     0.80
//	the last rounding                          0.50     0.50
//	total                                      2.82     2.81
//	where the error crosses a power of two     3.07        -
func csinh(z Complex) Complex {
	x, y := z.Re, z.Im
	edge := Complex{Re: Select(Equal(x, 0).Or(IsInf(x)), x, NaN), Im: Select(Equal(y, 0), y, NaN)}
	return hyperbolicWave(z, edge, func(sinh, cosh Float) (Float, Float) { return sinh, cosh })
}

// ccosh is cosh x·cos y + i·sinh x·sin y.
func ccosh(z Complex) Complex {
	x, y := z.Re, z.Im
	edge := Complex{Re: Select(IsInf(x), Inf, NaN), Im: Select(Equal(x, 0), MulSign(x, y), Select(Equal(y, 0), y, NaN))}
	return hyperbolicWave(z, edge, func(sinh, cosh Float) (Float, Float) { return cosh, sinh })
}

// hyperbolicWave returns a·cos y + i·b·sin y, where amplitudes picks a and b from sinh x and cosh x.
// It returns edge where x is NaN or y is not finite.
func hyperbolicWave(z, edge Complex, amplitudes func(sinh, cosh Float) (a, b Float)) Complex {
	far := largeExponent(z.Re)
	unusual := far.Or(Beyond(z.Im, Inf))
	sinh, cosh, excess := sinhAndCosh(z.Re, far, headroom)
	a, b := amplitudes(Copysign(sinh.rounded(), z.Re), cosh.rounded())
	direction := cis(z.Im)
	wave := Complex{Re: Mul(a, direction.Re), Im: Mul(b, direction.Im)}
	return rareComplex(unusual, selectComplex(hasDirection(z), scaled(wave, excess), edge), wave)
}

// sinhAndCosh returns both functions of |x| over 2**excess, in words that are not normalized.
// The excess is zero, except in the far lanes, where it leaves about 2**(standIn-1).
// In the terms of a [hyperbolic], cosh x = (P+M)·cosh r + (P-M)·sinh r.
func sinhAndCosh(x Float, far Mask, standIn int) (sinh, cosh wide, excess Float) {
	h := reduceHyperbolic(Rare(far, Min(Abs(x), productLimit(x.Width)), Abs(x)), far, standIn)
	coshTail, lost := Mul(h.square, h.even), FMA(Neg(h.lost), h.r.rounded(), h.lost)
	combine := func(even, odd, small Float) wide {
		head := fastTwoFMA(odd, h.r.hi, even)
		return wide{head.hi, FMA(even, coshTail, FMA(odd, h.sinhLo, Add(head.lo, small)))}
	}
	return combine(h.difference, h.sum, Neg(lost)), combine(h.sum, h.difference, lost), Select(far, h.excess, 0)
}
