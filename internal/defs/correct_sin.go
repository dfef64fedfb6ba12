package defs

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// The correctly rounded trigonometric functions. See [method].

func (c Catalog) SinRounded() *Function {
	return defineCorrect(c.Sin(), method{
		edges: periodic, accuracy: 42, nearZero: oddSeries(-1.0 / 6),
		short:   func(x Float) Float { return phaseOf(x).shortWave(sinePhase) },
		precise: func(x, _ Float) wide { return phaseOf(x).preciseWave(sinePhase).normalized() },
	})
}

func (c Catalog) CosRounded() *Function {
	return defineCorrect(c.Cos(), method{
		edges: periodic, accuracy: 42, nearZero: evenSeries(-0.5),
		short:   func(x Float) Float { return phaseOf(x).shortWave(cosinePhase) },
		precise: func(x, _ Float) wide { return phaseOf(x).preciseWave(cosinePhase).normalized() },
	})
}

func (c Catalog) TanRounded() *Function {
	return defineCorrect(c.Tan(), method{
		edges: periodic, accuracy: 42, nearZero: oddSeries(1.0 / 3),
		short: func(x Float) Float { return phaseOf(x).shortTangent() },
		precise: func(x, _ Float) wide {
			p := phaseOf(x)
			return p.preciseWave(sinePhase).div(p.preciseWave(cosinePhase)).normalized()
		},
	})
}

// hugeAngle is where the two words of 1/π become too few.
const hugeAngle = 0x1p32

func periodic(x Float) edges {
	const harmless = 1
	unusual, finite := Beyond(x, hugeAngle), IsFinite(x)
	return edges{unusual, Mend(unusual, Select(finite, x, harmless), x), finite.Not(), x.Const(NaN)}
}

// A phase is an angle in half turns, modulo 2. It is kept as the product x·rate,
// so that a whole number can be subtracted from it before any rounding.
type phase struct {
	x    Float
	rate wide
}

// rateWords returns formulas for the words of 2**(8j)/π modulo 2. The low word
// is positive, so that its product with a zero does not change the sign of that.
func rateWords(j string) (hi, lo string) {
	rate := fmt.Sprintf("remainder(exp2(8*%s)/pi, 2)", j)
	hi = "rint_floor(0x1p53*" + rate + ")/0x1p53"
	return hi, rate + "-" + hi
}

// smallPhase returns the phase of a float64 that is not huge. Its error is below 2**-107·|x|.
func smallPhase(x Float) phase {
	hi, lo := rateWords("0")
	return phase{x, wide{x.Const(fit.Value(W64, hi)), x.Const(fit.Value(W64, lo))}}
}

// phaseOf returns the phase of any finite float32. A huge one is m·2**(8j), with a whole m between 2**24 and 2**32.
// So m may be multiplied by 2**(8j)/π modulo 2, from a table: the method of Payne and Hanek. The error is below
// 2**-75, and no float32 is within 2**-31 half turns of a zero or a pole.
func phaseOf(x Float) phase {
	const rates, shift = 16, 52 + 3 // j counts eights in the exponent field
	usual := smallPhase(x.To(W64))
	excess := And(ISub(Bits(usual.x), W64.Bits(0x1p24)), uint64(rates-1)<<shift)
	m, j := FromBits(ISub(Bits(usual.x), excess)), Shr(excess, shift)
	hi, lo := rateWords("j")
	parts := RareAll(Beyond(x, hugeAngle),
		[]Float{m, Lookup(fit.Table(W64, hi, rates), j), Lookup(fit.Table(W64, lo, rates), j)},
		[]Float{usual.x, usual.rate.hi, usual.rate.lo})
	return phase{parts[0], wide{parts[1], parts[2]}}
}

// less returns the phase less a number that is near it.
func (p phase) less(n Float) Float { return FMA(p.x, p.rate.lo, FMA(p.x, p.rate.hi, Neg(n))) }

// The cosine is the sine of an angle that is so many half turns ahead.
const sinePhase, cosinePhase = 0, 0.5

// nearestZero returns the phase of the nearest zero of a wave, and a float that is negative if the wave falls there.
func (p phase) nearestZero(ahead float64) (zero, direction Float) {
	if ahead == 0 {
		n := Nearest(p.x, p.rate.hi, 0)
		return n.Value, FromBits(Shl(n.Index, 63))
	}
	n := Nearest(FMA(p.x, p.rate.hi, ahead), 1, 0)
	return Sub(n.Value, ahead), FromBits(Shl(n.Index, 63))
}

// shortWave returns the sine or the cosine, as ±sin πf for the distance f from the nearest zero.
func (p phase) shortWave(ahead float64) Float {
	const sine = "sinpi(sqrt(x))/sqrt(x)"
	zero, direction := p.nearestZero(ahead)
	f := p.less(zero)
	signed := FromBits(Xor(Bits(f), Bits(direction)))
	return Mul(signed, shortPolynomial(Mul(f, f), fit.Minimax{Of: sine, Weight: "1/(" + sine + ")", Hi: 0.25001, Terms: 7}))
}

// preciseWave is [phase.shortWave] by the Taylor series, in two words. Its relative error is below 2**-64.
func (p phase) preciseWave(ahead float64) wide {
	zero, direction := p.nearestZero(ahead)
	product := twoProduct(p.x, p.rate.hi)
	f := twoSum(product.hi, Neg(zero)).add(twoSum(product.lo, Mul(p.x, p.rate.lo))).normalized()
	slope := series{"cospi(j)*pow(pi, 2*j+1)/gamma(2*j+2)", 13, 5}.sum(f.mul(f))
	return slope.mul(f).scaled(Copysign(1, direction))
}

// shortTangent takes the distance f from the nearest zero or pole, where the tangent is tan πf or -1/tan πf.
// It writes tan πf = f·P(f²)/Q(f²), so that one division serves both. Q is the denominator of
// Lambert's continued fraction, cut off at 13, and P is fitted to go with it.
func (p phase) shortTangent() Float {
	const (
		q         = "(1-6/13*pow(pi, 2)*x+10/429*pow(pi, 4)*x*x-4/19305*pow(pi, 6)*x*x*x)"
		numerator = q + "*tanpi(sqrt(x))/sqrt(x)"
	)
	n := Nearest(p.x, p.rate.hi, 1)
	f := p.less(n.Value)
	square := Mul(f, f)
	fitted := func(of string) Float {
		return shortPolynomial(square, fit.Minimax{Of: of, Weight: "1/(" + of + ")", Hi: 0.06251, Terms: 4})
	}
	sine, cosine := Mul(f, fitted(numerator)), fitted(q)
	atPole := AnyBits(n.Index, 1)
	return Div(Select(atPole, Neg(cosine), sine), Select(atPole, sine, cosine))
}
