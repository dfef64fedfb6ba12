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
		edges: func(x Float) edges { return logEdges(x, Add(x, 1)) },
		short: shortLog1p, accuracy: 43,
		precise:  func(x, y Float) wide { return baseE.refinedLog(y, twoSum(x.To(W64), y.Const(1))) },
		nearZero: func(x Float) wide { return wide{x, Mul(x, Mul(x, -0.5))} },
	})
}

func (b radix) logMethod() method {
	return method{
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
