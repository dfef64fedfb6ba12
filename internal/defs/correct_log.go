package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// The correctly rounded logarithms. See [method].

func (Catalog) LogRounded() *Function {
	return defineCorrect(Catalog{}.Log(), baseE.logMethod())
}

func (c Catalog) Log2Rounded() *Function {
	return defineCorrect(c.Log2(), base2.logMethod())
}

func (c Catalog) Log10Rounded() *Function {
	return defineCorrect(c.Log10(), base10.logMethod())
}

func (c Catalog) Log1pRounded() *Function {
	return defineCorrect(c.Log1p(), method{
		quick: quickLog1p,
		edges: func(x Float) edges { return logEdges(x, Add(x, 1)) },
		short: shortLog1p, accuracy: 43,
		precise:  func(x, y Float) wide { return baseE.refinedLog(y, twoSum(x.To(W64), y.Const(1))) },
		nearZero: func(x Float) wide { return wide{x, Mul(x, Mul(x, -0.5))} },
	})
}

func (b radix) logMethod() method {
	return method{
		quick: b.quickLog,
		edges: func(x Float) edges { return logEdges(x, x) },
		short: b.shortLog, accuracy: 43,
		precise: func(x, y Float) wide {
			logarithm := b.refinedLog(y, exactly(x.To(W64)))
			if b == baseE {
				return logarithm
			}
			return logarithm.snapped()
		},
	}
}

// logEdges returns the edges of a function of x that is a logarithm of u.
func logEdges(x, u Float) edges {
	const harmless = 5
	outside := Outside(u, math.SmallestNonzeroFloat32, Inf)
	return edges{outside, Rare(outside, harmless, x), outside, Select(Equal(u, 0), -Inf, Select(Equal(u, Inf), Inf, NaN))}
}

// The quick logarithms cut [1, 2) into 32 pieces, and take c from the multiples of 1/64. Then |r| ≤ 1/32, so r is exact.
// Next to 1 and 2, c is 1 and 1/2. That makes L zero on both sides of x = 1.
const (
	quickLogBits     = 5
	quickLogInverses = "when(j == 0, 1, when(j >= 30, 1/2, rint_roundeven(64/(1+(j+0.5)/32))/64))"
)

// reduceLogQuickly reduces a positive normal float32.
func reduceLogQuickly(x Float) logArgument {
	m, index := FromBits(Or(And(Bits(x), W32.FractionMask()), W32.Bits(1))), Shr(Bits(x), W32.FractionBits()-quickLogBits)
	return logArgument{NormalExponent(x), FMA(m, Lookup(fit.Table(W32, quickLogInverses, 1<<quickLogBits), index), -1), index}
}

func (b radix) quickLog(x Float) (y Float, doubt Mask) {
	y, doubt = b.roundedLog(b.logInWords(reduceLogQuickly(x)))
	return y, doubt.Or(Outside(x, W32.MinNormal(), Inf))
}

// quickLog1p takes log(u.hi + u.lo) = log u.hi + u.lo/u.hi, for u = 1+x. Near 0, where that is too rough, r is x itself.
func quickLog1p(x Float) (y Float, doubt Mask) {
	const tooLarge = 0x1p24 // for u.lo to be exact
	far := Less(0x1p-6, Abs(x))
	u := fastTwoSum(x.Const(1), x)
	a := reduceLogQuickly(Select(far, u.hi, 1))
	a.r = Select(far, a.r, x)
	sum := baseE.logInWords(a)
	y, doubt = baseE.roundedLog(wide{sum.hi, Add(sum.lo, Select(far, Div(u.lo, u.hi), 0))})
	return Copysign(y, x), doubt.Or(Outside(u.hi, W32.MinNormal(), tooLarge))
}

// logInWords returns L + r·(k - k·r/2) + r³·q(r), where k = 1/log b and L = log_b(2**e/c). The first two terms are added exactly.
func (b radix) logInWords(a logArgument) wide {
	const radius = 1.0 / 32
	logOfBase := "log(" + b.exp + "(1))"
	r, l, k := a.r, a.tabledWith(b, quickLogInverses, 1<<quickLogBits), wideConst(a.r, "1/"+logOfBase)
	q := polynomial(r, fit.Minimax{Of: "(log1p(x)-x+x*x/2)/(x*x*x*" + logOfBase + ")", Weight: "x*x", Lo: -radius, Hi: radius, Terms: 4})
	slope := fastTwoFMA(r, Mul(k.hi, -0.5), k.hi)
	if b == baseE {
		slope.lo = FMA(Mul(r, r), q, slope.lo)
	} else {
		slope.lo = FMA(FMA(q, r, Mul(k.lo, -0.5)), r, Add(slope.lo, k.lo))
	}
	sum := fastTwoFMA(slope.hi, r, l.hi)
	return wide{sum.hi, FMA(slope.lo, r, Add(sum.lo, l.lo))}
}

// roundedLog rounds a result of [radix.logInWords]. The roundings of r³·q(r) are below 2**-32 of a small one, and never
// above 2**-37. Those of the low word of e·log_b 2, which base 2 lacks, grow with the result.
func (b radix) roundedLog(sum wide) (y Float, doubt Mask) {
	magnitude := Abs(sum.hi)
	size := Min(magnitude, 0x1p-5)
	if growth := map[radix]float64{baseE: 0x1p-8, base10: 0x1.4p-6}[b]; growth != 0 {
		size = FMA(magnitude, growth, size)
	}
	return sum.roundedWithin(size, 0x1p-32)
}

func (b radix) shortLog(x Float) Float {
	u := x.To(W64)
	factor, logOfFactor := b.logFactor(u)
	return b.logOverFactor(FMA(u, factor, -1), logOfFactor)
}

// shortLog1p picks the factor by the rounded 1+x, but takes r from x itself. Near 0 the factor is 1, and r is x.
func shortLog1p(x Float) Float {
	x = x.To(W64)
	factor, logOfFactor := baseE.logFactor(Add(x, 1))
	return baseE.logOverFactor(FMA(x, factor, Neg(Sub(1, factor))), logOfFactor)
}

// logFactor returns a factor c/2**e that brings u near 1, and its logarithm. The pieces are those of [logArgument].
func (b radix) logFactor(u Float) (factor, logarithm Float) {
	const c = "stored(1/(1+j/16))"
	shifted := IAdd(Bits(u), logOffset(W64, 0))
	e, index := NormalExponent(FromBits(shifted)), logPiece(shifted)
	// The table holds c·2**bias, so subtracting the exponent field of u leaves c/2**e.
	biased := Lookup(fit.Table(W64, fmt.Sprintf("0x1p%d*%s", W64.MaxExp(), c), logPieces), index)
	factor = FromBits(ISub(Bits(biased), And(shifted, W64.Bits(Inf))))
	return factor, FMA(e, -1/b.log2, Lookup(fit.Table(W64, b.log+"("+c+")", logPieces), index))
}

// logOverFactor returns log_b(1+r) less the logarithm of the factor.
func (b radix) logOverFactor(r, logOfFactor Float) Float {
	const radius = 0.0323 // the upper end of the piece that holds 1
	slope := b.log + "(1+x)/x"
	p := shortPolynomial(r, fit.Minimax{Of: slope, Weight: "1/(" + slope + ")", Lo: -radius, Hi: radius, Terms: 7})
	return FMA(r, p, Neg(logOfFactor))
}

// refinedLog improves y, which is near log_b u, by a step of Newton's method: it adds (u·b**-y - 1)/log b.
func (b radix) refinedLog(y Float, u wide) wide {
	ratio := b.precisePower(Neg(y)).mul(u)
	return fastTwoSum(y, Mul(Add(Sub(ratio.hi, 1), ratio.lo), math.Log2E/b.log2))
}
