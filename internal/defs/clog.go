package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CLog() *Function {
	return defineByParts(Function{
		Name: "CLog", Device: "clog", Doc: "the natural logarithm of x, with an imaginary part in [-Pi, Pi]", Exact: "clog(xr, xi)",
		Special: []string{"CLog(1±0i) = 0±0i", "CLog(-1±0i) = 0±Pi*i", "CLog(+0±0i) = -Inf±0i", "CLog(+Inf±1i) = +Inf±0i", "CLog(NaN±Infi) = +Inf+NaNi"},
	}, clog)
}

// clog is ½·log(x²+y²) + i·atan2(y, x), for z = x + iy. The sum of squares is a double word, a [logOperand].
// Where it is 1+d, with d under 64 last places, two words hold too little of d. Then d comes from
// the exact squares, and the logarithm is d - d²/2. The imaginary part has the error of [angleUnit.atan2].
//
// Error budget of CLog, in ULP, of the real part, on the unit circle:
//
//	                             float32  float64
//	the last two additions in d     2.00     2.00
//	total                           2.00     2.00
func clog(z Complex) Complex {
	p := balance(z)
	s := squaresOf(p.small, p.large)
	sum := s.sum()
	log := logOperand{sum, func(e Float) Float { return Rare(p.unusual, FMA(p.e, 2, e), e) }}.log()

	d := s.lessOne()
	onCircle := Less(Abs(Sub(sum.hi, 1)), Pow2(6-d.Width.FractionBits()))
	log = Rare(onCircle, Select(p.unusual, log, FMA(Mul(d, -0.5), d, d)), log)
	return Complex{Re: p.logAtEdges(Mul(log, 0.5)), Im: atan2(z.Im, z.Re)}
}

// A balanced holds the magnitudes of the parts of z. In the unusual lanes they are divided by 2**e,
// so that their squares are in range. Where z is zero or not finite, they keep only its direction.
type balanced struct {
	z               Complex
	small, large, e Float
	unusual         Mask
}

func balance(z Complex) balanced {
	small, large := sortedParts(z)
	limit := Pow2(large.Width.MaxExp() / 3)
	unusual := Outside(large, 1/limit, limit)
	e, inverse := binade(large)
	parts := RareAll(unusual, []Float{
		Select(isRegular(large), Mul(small, inverse), Select(Equal(small, Inf), 1, 0)),
		Select(isRegular(large), Mul(large, inverse), 1),
	}, []Float{small, large})
	return balanced{z, parts[0], parts[1], e, unusual}
}

// logAtEdges gives log|z| its values where z is zero or not finite.
func (p balanced) logAtEdges(log Float) Float {
	return Rare(p.unusual, Select(isInfinity(p.z), Inf, logAtEdges(sizeOf(p.z), log)), log)
}

// A squares is the sum of two squares, exactly: the sum of their high words as a double word, and their two low words.
type squares struct {
	high       wide
	low1, low2 Float
}

func squaresOf(small, large Float) squares {
	a, b := twoProduct(large, large), twoProduct(small, small)
	return squares{fastTwoSum(a.hi, b.hi), a.lo, b.lo}
}

func (s squares) sum() wide { return wide{s.high.hi, Add(s.high.lo, Add(s.low1, s.low2))} }

// lessOne returns the sum less 1. Each addition that cancels is exact.
func (s squares) lessOne() Float {
	low := twoSum(s.low1, s.low2)
	return Add(Add(Add(Sub(s.high.hi, 1), s.high.lo), low.hi), low.lo)
}
