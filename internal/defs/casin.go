package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CAsin() *Function {
	return defineByParts(Function{
		Name: "CAsin", Device: "casin", Doc: "the arcsine of x", Exact: "casin(xr, xi)",
		Note:    "The branch cuts are the real axis outside [-1, 1].",
		Special: []string{"CAsin(x) = -i*CAsinh(i*x) for imag(x) that is not NaN", "CAsin(±0±0i) = ±0±0i", "CAsin(±1±Infi) = ±0±Infi", "CAsin(±0+NaNi) = ±0+NaNi"},
	}, casin)
}

func (Catalog) CAsinh() *Function {
	return defineRotated(Function{
		Name: "CAsinh", Device: "casinh", Doc: "the inverse hyperbolic sine of x", Exact: "casinh(xr, xi)",
		Note:    "The branch cuts are the imaginary axis outside [-i, i].",
		Special: []string{"CAsinh(±0±0i) = ±0±0i", "CAsinh(±Inf±1i) = ±Inf±0i", "CAsinh(±Inf+NaNi) = ±Inf+NaNi", "CAsinh(NaN±0i) = NaN±0i"},
	}, Catalog{}.CAsin())
}

func (Catalog) CAcos() *Function {
	return defineByParts(Function{
		Name: "CAcos", Device: "cacos", Doc: "the arccosine of x", Exact: "cacos(xr, xi)",
		Note:    "The branch cuts are the real axis outside [-1, 1].",
		Special: []string{"CAcos(1+0i) = 0-0i", "CAcos(±0+0i) = Pi/2-0i", "CAcos(+Inf+1i) = 0-Infi", "CAcos(NaN+Infi) = NaN-Infi", "CAcos(±0+NaNi) = Pi/2+NaN*i"},
	}, cacos)
}

func (Catalog) CAcosh() *Function {
	return defineByParts(Function{
		Name: "CAcosh", Device: "cacosh", Doc: "the inverse hyperbolic cosine of x", Exact: "cacosh(xr, xi)",
		Note:    "The branch cut is the real axis below 1.",
		Special: []string{"CAcosh(1±0i) = 0±0i", "CAcosh(0±0i) = 0±Pi/2*i", "CAcosh(+Inf±1i) = +Inf±0i", "CAcosh(NaN±Infi) = +Inf+NaNi"},
	}, cacosh)
}

// casin is u + iv, for the [ellipticCoordinates] of z, with u = atan2(sin u, cos u).
// The other three functions arrange the same quantities otherwise.
//
// Error budget of CAsin and CAsinh, in ULP, of the angle:
//
//	                                               float32  float64
//	the method, there                                 0.01     0.25
//	roundings in the root                             1.02     0.50
//	roundings in cosh v                               0.25     0.50
//	rounding the product cos u·cosh v                 0.99     1.00
//	atan2                                             0.53     0.56
//	total                                             2.80     2.81
//	where a part is tiny, and low words underflow     2.93     2.84
//
// Error budget of CAcos and CAcosh, in ULP, of the angle:
//
//	                                               float32  float64
//	rounding |z|² - 1, twice                          0.60     0.76
//	roundings in the root                             0.53     0.55
//	roundings in cosh v                               0.18     0.18
//	rounding the product cos u·cosh v                 0.87     0.89
//	atan2                                             0.70     0.51
//	total                                             2.88     2.89
//	where a part is tiny, and low words underflow     3.41     3.28
func casin(z Complex) Complex {
	sin, cos, v := ellipticCoordinates(z, z.Im)
	return Complex{Re: atan2(sin, cos), Im: v}
}

func cacos(z Complex) Complex {
	sin, cos, v := ellipticCoordinates(z, Neg(z.Im))
	return Complex{Re: atan2(cos, sin), Im: v}
}

func cacosh(z Complex) Complex {
	sin, cos, v := ellipticCoordinates(z, z.Re.Const(1))
	return Complex{Re: v, Im: atan2(Copysign(cos, z.Im), sin)}
}

// ellipticCoordinates solves z = sin(u+iv) for |u| ≤ π/2. It returns sin u and cos u, both times cosh v,
// and |v| with the given sign. From x = sin u·cosh v and y = cos u·sinh v,
//
//	sinh|v| + i·cos u = √(|z|² - 1 + 2i|y|),  |v| = log(sinh|v| + cosh v).
//
// A huge z is first halved, as often as it takes. Each halving keeps u, and takes log 2 from |v|.
func ellipticCoordinates(z Complex, sign Float) (sin, cos, v Float) {
	const largestKept = 27 // the exponent from which 1 is lost beside |z|², even in a float64
	size := sizeOf(z)
	huge, infinite := Beyond(size, Pow2(largestKept+1)), isInfinity(z)
	e, inverse := binade(size)
	halved := times(selectComplex(infinite, direction(z), z), Mul(inverse, Pow2(largestKept)))
	kept := rareComplex(huge, halved, z)
	x, y := kept.Re, Abs(kept.Im)

	d := FMA(y, y, FMA(x, x, -1))
	root, drift, square := correctedRoot(d, y)
	sinh := wide{root.Re, Mul(root.Re, drift)}
	// Taking cosh v from the square spares it the wait for a root and a quotient.
	cosh := exactly(Sqrt(Add(square, 1)))
	residual := FMA(sinh.hi, sinh.hi, FMA(Neg(cosh.hi), cosh.hi, 1))
	halfInverse := halfReciprocalNearOne(cosh.hi)
	cosh.lo = Mul(FMA(Add(sinh.hi, sinh.hi), sinh.lo, residual), halfInverse)

	power := fastTwoSum(cosh.hi, sinh.hi)
	power.lo = Add(power.lo, Add(cosh.lo, sinh.lo))
	halvings := func(k Float) Float { return Rare(huge, Add(k, Sub(e, largestKept)), k) }
	v = Copysign(logOperand{power, halvings}.log(), sign)
	cos = FMA(root.Im, cosh.hi, Mul(root.Im, FMA(Neg(drift), cosh.hi, cosh.lo)))

	undefined := Unordered(z.Re, z.Im)
	edge := RareAll(huge, []Float{
		Canonical(x),
		Select(undefined, Select(Equal(z.Re, 0), 1, NaN), cos),
		Select(infinite, Copysign(Inf, sign), Select(undefined, NaN, v)),
	}, []Float{x, cos, v})
	return edge[0], edge[1], edge[2]
}

// correctedRoot returns √(d + 2iy) as Re·(1+drift) + i·Im·(1-drift), and about Re². The drift is a step
// of Newton's method for Re² - Im² = d. It needs y ≥ 0, and a d that is not tiny unless it is y².
func correctedRoot(d, y Float) (root Complex, drift, square Float) {
	half := Mul(d, 0.5)
	norm := squaredModulus(Complex{Re: half, Im: y})
	modulus := Sqrt(norm)
	large := Sqrt(Add(modulus, Abs(half)))
	small := Div(y, large)
	residual := FMA(small, small, FMA(Neg(large), large, Abs(d)))
	drift = Mul(residual, MulSign(roughReciprocal(Mul(modulus, 4)), d))

	left, tiny := Less(d, 0), Outside(norm, Pow2(d.Width.MinExp()*5/8), Inf)
	parts := RareAll(tiny, []Float{Sqrt(y), Sqrt(y), y.Const(0)}, []Float{Select(left, small, large), Select(left, large, small), drift})
	return Complex{Re: parts[0], Im: parts[1]}, parts[2], Add(modulus, half)
}
