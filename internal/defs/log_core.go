package defs

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A logArgument is x = 2**e · (1+r) / inverse[index], exactly.
type logArgument struct {
	e, r  Float
	index Int
}

const (
	logTableBits = 4
	logPieces    = 1 << logTableBits
	// logOverlap is the part of the first piece that lies below 1. With just under a half,
	// log(1+r) never reaches a higher binade than the result that it is added into.
	logOverlap = 31.0 / 64
	logRadius  = 0.0336 // bounds |r|
)

// logInverses are close to the reciprocals of the pieces' middles, and so short that r is exact:
// a multiple of 1/32 serves if |r| ≤ 1/16, and one of 1/64 if |r| ≤ 1/32.
const logInverses = "when(j == 1 || j == 6 || j == 7, rint_floor(32/(1+j/16))/32, rint_roundeven(64/(1+j/16))/64)"

// logUnusual reports whether x is anything but a positive normal number below the last binade.
func logUnusual(x Float) Mask { return Outside(x, x.Width.MinNormal(), Pow2(x.Width.MaxExp())) }

// reduceLog reduces |x|. For zeros, infinities and NaN the result is undefined.
func reduceLog(x Float) logArgument {
	return reduceLogWith(x, 0, fit.Table(x.Width, logInverses, logPieces))
}

// reduceLogWith is [reduceLog] for a table that starts so many pieces below the one that holds 1.
func reduceLogWith(x Float, piecesBelow int, inverses []float64) logArgument {
	m, e, index := splitLog(x, logOffset(x.Width, piecesBelow))
	return logArgument{e, FMA(m, Lookup(inverses, index), -1), index}
}

// splitLog returns |x| = 2**e · m, and the piece of m. Its range starts offset encodings below 1.
func splitLog(x Float, offset int) (m, e Float, index Int) {
	w := x.Width
	// A subnormal or huge x is split by way of its mantissa.
	unusual := logUnusual(x)
	extreme := unusual.And(isRegular(x)).And(logUnusual(Abs(x)))
	usual, mantissa := FromBits(IAdd(Bits(x), offset)), FromBits(IAdd(Bits(Mantissa(x)), offset))
	parts := []Float{usual, NormalExponent(usual)}
	parts = RareAll(unusual, RareAll(extreme, []Float{mantissa, Add(NormalExponent(mantissa), Exponent(x))}, parts), parts)
	shifted := Bits(parts[0])
	return FromBits(IAdd(And(shifted, w.FractionMask()), w.Bits(1)-uint64(offset))), parts[1], logPiece(shifted)
}

// isRegular reports whether x is finite and not zero.
func isRegular(x Float) Mask { return Less(0, Abs(x)).And(Less(Abs(x), Inf)) }

// logOffset, added to an encoding, moves the start of the first piece to a power of two.
func logOffset(w Width, piecesBelow int) int {
	return int((float64(piecesBelow) + logOverlap) * Pow2(w.FractionBits()-logTableBits))
}

func logPiece(shifted Int) Int { return Shr(shifted, shifted.Width.FractionBits()-logTableBits) }

// logCurvature returns log(1+r) - r + small.
func logCurvature(r, small Float) Float {
	p := polynomial(r, fit.Minimax{
		Of: "(log1p(x)-x)/(x*x)", Weight: "x", Lo: -logRadius, Hi: logRadius, Terms: ByWidth(r.Width, 4, 8),
	})
	return FMA(Mul(r, r), p, small)
}

// logarithm returns log_b x = log_b(2**e / inverse) + r·slope(r).
func (b radix) logarithm(x Float) Float {
	a := reduceLog(x)
	tabled, slope := a.tabled(b.log), a.slope(b.log, ByWidth(x.Width, 5, 9))
	return logSpecial(x, Add(tabled.hi, FMA(a.r, slope.hi, FMA(a.r, slope.lo, tabled.lo))))
}

// tabled returns log(2**e / inverse) for the logarithm of that name. The high parts
// of the constants lie on so coarse a grid that the high word is exact.
func (a logArgument) tabled(log string) wide {
	w := a.r.Width
	coarse := func(formula string) string { return onCoarseGrid(formula, ByWidth(w, 16, 42)) }
	ofInverse, ofTwo := log+"(1/"+logInverses+")", log+"(2)"
	hi := Lookup(fit.Table(w, coarse(ofInverse), logPieces), a.index)
	lo := Lookup(fit.Table(w, ofInverse+"-"+coarse(ofInverse), logPieces), a.index)
	if log == "log2" {
		return wide{Add(a.e, hi), lo}
	}
	return wide{FMA(a.e, fit.Value(w, coarse(ofTwo)), hi), FMA(a.e, fit.Value(w, ofTwo+"-"+coarse(ofTwo)), lo)}
}

// slope returns log(1+r)/r for the logarithm of that name, as a constant and a polynomial.
func (a logArgument) slope(log string, terms int) wide {
	first := fit.Value(a.r.Width, log+"(exp(1))")
	rest := fit.Minimax{Of: fmt.Sprintf("%s(1+x)/x-%x", log, first), Weight: "1", Lo: -logRadius, Hi: logRadius, Terms: terms}
	return wide{a.r.Const(first), polynomial(a.r, rest)}
}

// logSpecial gives y, a logarithm of x, the values for x outside (0, Inf).
func logSpecial(x, y Float) Float { return Mend(logUnusual(x), logAtEdges(x, y), y) }

// logAtEdges is the rare path of [logSpecial].
func logAtEdges(x, y Float) Float {
	special := Select(Equal(x, 0), -Inf, Select(Equal(x, Inf), Inf, NaN))
	return Select(Less(0, x).And(Less(x, Inf)), y, special)
}
