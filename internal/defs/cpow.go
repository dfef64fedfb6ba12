package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func (Catalog) CPow() *Function {
	return define(Function{
		Name: "CPow", Family: ComplexFamily, ReadsNaNSign: true, Device: "cpow", Doc: "x**y, defined as CExp(y*CLog(x))",
		Note: "The error is in ULP of the power's modulus, and the bound holds while |y*CLog(x)| <= 700.",
		Body: complexBinary(cpow), MaxULP: 4, Exact: "cpow(xr, xi, yr, yi)",
		ErrorScale: "when(hypot(yr, yi) * hypot(clog(xr, xi)) <= 700, hypot(cpow(xr, xi, yr, yi)), nan)",
		Special: []string{
			"CPow(0, y) = 1 for real(y) = 0 and imag(y) that is not NaN",
			"CPow(0, y) = 0 for real(y) > 0 and imag(y) that is not NaN",
			"CPow(0, y) = +Inf+0i for real(y) < 0 and imag(y) = 0",
			"CPow(0, y) = +Inf+Infi for real(y) < 0 and imag(y) other than zero",
			"CPow(0+0i, 0+1i) = 1+0i", "CPow(0+0i, -1+0i) = +Inf+0i", "CPow(0+0i, -1+1i) = +Inf+Infi", "CPow(0+0i, 1+NaNi) = NaN+NaNi",
			"CPow(0+0i, NaN+Infi) = NaN+NaNi", "CPow(+Inf+0i, -1+0i) = 0+0i",
		},
	})
}

// cpow is e**(y·log x). The error of the logarithm is multiplied by up to 700,
// so its parts log|x| and arg x, and their products with y, are double words.
//
// Error budget of CPow, in ULP, of the modulus:
//
//	                                 float32  float64
//	fits and tables, there              0.04     0.11
//	roundings in y·log x                0.18     0.02
//	roundings in the sine or cosine     0.53     0.59
//	roundings in the exponential        0.57     0.50
//	the last rounding                   0.50     0.50
//	total                               1.82     1.72
func cpow(x, y Complex) Complex {
	p := balance(x)
	log, arg := p.wideLog(), p.wideArg()
	re := log.times(y.Re).add(arg.times(Neg(y.Im)))
	im := log.times(y.Im).add(arg.times(y.Re))
	// Only far beyond the bound's domain is the low word large, or NaN.
	refine := func(r Float) Float { return Add(r, Clamp(re.lo, -0.5, 0.5)) }
	power := expTimes(Complex{Re: re.hi, Im: im.rounded()}, wideCis(im), refine)
	return rareComplex(p.unusual, selectComplex(isZero(x), powerOfZero(y), power), power)
}

// powerOfZero returns 0**y as package math/cmplx defines it.
func powerOfZero(y Complex) Complex {
	negative := Less(y.Re, 0)
	power := Complex{Re: Select(negative, Inf, Select(Equal(y.Re, 0), 1, 0)), Im: Select(negative.AndNot(Equal(y.Im, 0)), Inf, 0)}
	undefined := Unordered(y.Re, y.Im).AndNot(IsInf(y.Re))
	return eachPart(power, func(v Float) Float { return Select(undefined, NaN, v) })
}

// wideLog returns log|z| = ½·(log hi + lo/hi), for |z|² in two words.
func (p balanced) wideLog() wide {
	square := squaresOf(p.small, p.large).sum()
	log2 := reduceLog(square.hi).preciseLog2().normalized()
	log := rareWide(p.unusual, log2.add(exactly(Add(p.e, p.e))), log2).mul(wideConst(p.large, "log(2)/2"))
	// Near the unit circle the two terms are of one size, and a large y would make the low word large.
	log = twoSum(log.hi, FMA(Div(square.lo, square.hi), 0.5, log.lo))
	return wide{p.logAtEdges(log.hi), log.lo}
}

// wideArg returns the argument of z. In the first octant, with c a multiple of 1/16,
//
//	atan(a/b) = atan c + atan t,  t = (a - c·b)/(b + c·a),
//
// where the numerator is exact and |t| ≤ 1/31.
func (p balanced) wideArg() wide {
	const pieceBits, pieces = 4, 16
	w, x, a, b := p.large.Width, p.z.Re, p.small, p.large

	c := Nearest(Min(Div(a, b), 1-1.0/pieces), 1, pieceBits)
	t := exactly(FMA(Neg(c.Value), b, a)).div(fastTwoFMA(c.Value, a, b))
	square := Mul(t.hi, t.hi)
	tail := Mul(square, FMA(t.hi, inRadians.series(square, "atan", 1.0/960, ByWidth(w, 2, 5)), Neg(t.lo)))
	hi, lo := fit.TableParts(w, "atan(j/16)", pieces)
	head := fastTwoSum(Lookup(hi, c.Index), t.hi)
	octant := wide{head.hi, Add(Add(head.lo, Add(t.lo, Lookup(lo, c.Index))), tail)}

	// As in [angleUnit.atan2], the sum has the magnitude of the argument.
	rightAngles := Select(isSteep(p.z), MulSign(x.Const(-1), x), Select(Less(x, 0), -2, 0))
	right := wideConst(x, "pi/2")
	sum := fastTwoSum(Mul(rightAngles, right.hi), octant.hi)
	sum = fastTwoSum(sum.hi, Add(FMA(rightAngles, right.lo, sum.lo), octant.lo))
	sign := Select(Less(sum.hi, 0), Neg(p.z.Im), p.z.Im)
	return wide{MulSign(sum.hi, sign), MulSign(sum.lo, sign)}
}

// wideCis is [cis] with a small absolute error only. Whole turns drop out of each word exactly.
func wideCis(y wide) Complex {
	turns := y.mul(wideConst(y.hi, "1/(2*pi)"))
	fraction := func(v Float) Float { return Sub(v, Round(v, num.ToNearestEven)) }
	hi, lo := fraction(turns.hi), fraction(turns.lo)
	steps := Nearest(Add(hi, lo), 1, 5)
	a := angle{steps.Index, exactly(Mul(Add(Sub(hi, steps.Value), lo), 2*math.Pi))}
	return Complex{Re: a.cos(), Im: a.sin()}
}
