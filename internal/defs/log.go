package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Log() *Function {
	return define(Function{
		Name: "Log", Family: CoreFamily, Device: "log", Doc: "the natural logarithm of x",
		Body: unary(log), MaxULP: 1, Monotonic: Rising, Exact: "log(x)",
		Special: []string{"Log(1) = 0", "Log(+Inf) = +Inf", "Log(±0) = -Inf", "Log(x) = NaN for x < 0", "Log(NaN) = NaN"},
	})
}

// log takes the exponent e out of x, and leaves a number 1+r near 1, with r exact. Then
//
//	log x = L + (r + r²·p(r)),
//
// where L is e·log 2 for float32, and also holds a tabled logarithm for float64, whose polynomial
// would otherwise be long. The bracket is rounded before it is added to L. Where it reaches the
// binade of the result, that addition is exact. Elsewhere its rounding costs a quarter of a last place.
//
// Error budget of Log, in ULP:
//
//	                                                  float32  float64
//	the fit of p; for float32 also log 2 in one word     0.13     0.20
//	evaluating r²·p(r)                                   0.11     0.02
//	rounding the bracket                                 0.25     0.25
//	the last rounding                                    0.50     0.50
//	total                                                0.99     0.97
func log(x Float) Float { return logSpecial(x, ByWidth(x.Width, logByPolynomial, logByTable)(x)) }

// logByPolynomial takes x = 2**e · (1+r) with 1+r in [2/3, 4/3), so that |r| ≤ 1/3.
// The float32 nearest to log 2 is within 0.04 of a last place, and so needs no low word.
func logByPolynomial(x Float) Float {
	w := x.Width
	m, e, _ := splitLog(x, int(w.Bits(1)-w.Bits(w.Round(2.0/3))))
	r := Sub(m, 1)
	p := polynomial(r, fit.Minimax{Of: "(log1p(x)-x)/(x*x)", Weight: "x*x/log1p(x)", Lo: -1.0 / 3, Hi: 1.0 / 3, Terms: 9})
	return FMA(e, math.Ln2, FMA(Mul(r, r), p, r))
}

// logByTable takes x = 2**e · (1+r)/c, so that L = log(2**e/c). The low word of L joins the bracket.
func logByTable(x Float) Float {
	a := reduceLog(x)
	l := a.tabled(baseE)
	return Add(l.hi, Add(a.r, logCurvature(a.r, l.lo)))
}

// logCurvature returns r²·p(r) + small, where r²·p(r) = log(1+r) - r.
func logCurvature(r, small Float) Float {
	p := polynomial(r, fit.Minimax{
		Of: "(log1p(x)-x)/(x*x)", Weight: "x", Lo: -logRadius, Hi: logRadius, Terms: ByWidth(r.Width, 4, 8),
	})
	return FMA(Mul(r, r), p, small)
}

// A logArgument is x = 2**e · (1+r)/c, exactly. The mantissa m = x/2**e lies in one of 16 pieces
// of equal width, and c, from a table, is near the reciprocal of that piece's middle.
type logArgument struct {
	e, r  Float
	index Int // of the piece
}

const (
	logTableBits = 4
	logPieces    = 1 << logTableBits
	// logOverlap is the share of the first piece's encodings that lie below 1. So 1 is inside a piece,
	// where c = 1 and L = 0, and results near zero keep their relative accuracy. With just under a half,
	// log(1+r) never reaches a higher binade than the result that it is added into.
	logOverlap = 31.0 / 64
	logRadius  = 0.0336 // bounds |r|, which is largest in piece 6
)

// logInverses is the formula of c for piece j, whose middle is 1 + j/16.
//
// For r = m·c - 1 to be exact in one FMA, c must be short: a multiple of 1/64 serves while |r| ≤ 1/32,
// and a multiple of 1/32 while |r| ≤ 1/16. In pieces 1, 6 and 7 the nearest multiple of 1/64 lets |r| reach
// 0.0323, 0.0334 and 0.0334, just over 1/32, so they take a multiple of 1/32. Piece 0 has one already.
const logInverses = "when(j == 1 || j == 6 || j == 7, rint_floor(32/(1+j/16))/32, rint_roundeven(64/(1+j/16))/64)"

// reduceLog reduces |x|. For zeros, infinities and NaN the result is undefined.
func reduceLog(x Float) logArgument {
	return reduceLogWith(x, 0, fit.Table(x.Width, logInverses, logPieces))
}

// reduceLogWith is [reduceLog] for a table of c that starts so many pieces below the one that holds 1.
func reduceLogWith(x Float, piecesBelow int, inverses []float64) logArgument {
	m, e, index := splitLog(x, logOffset(x.Width, piecesBelow))
	return logArgument{e, FMA(m, Lookup(inverses, index), -1), index}
}

// tabled returns L = log_b(2**e/c) in two words. The high words of log_b 2 and log_b(1/c) are multiples of
// 2**-16 (float64: 2**-42). That leaves 8 bits (11) for e, so the high word of L is exact.
func (a logArgument) tabled(b radix) wide { return a.tabledWith(b, logInverses, logPieces) }

// tabledWith is [logArgument.tabled] for another formula of c.
func (a logArgument) tabledWith(b radix, inverses string, pieces int) wide {
	w := a.r.Width
	coarse := func(formula string) string { return onCoarseGrid(formula, ByWidth(w, 16, 42)) }
	ofInverse, ofTwo := b.log+"(1/"+inverses+")", b.log+"(2)"
	hi := Lookup(fit.Table(w, coarse(ofInverse), pieces), a.index)
	lo := Lookup(fit.Table(w, ofInverse+"-"+coarse(ofInverse), pieces), a.index)
	if b == base2 {
		return wide{Add(a.e, hi), lo}
	}
	return wide{FMA(a.e, fit.Value(w, coarse(ofTwo)), hi), FMA(a.e, fit.Value(w, ofTwo+"-"+coarse(ofTwo)), lo)}
}

// splitLog returns |x| = 2**e · m, and the piece of m, for a range of m that starts offset encodings below 1.
// Adding the offset to the encoding of x moves that start to a power of two. Then the exponent
// field holds e, and the leading bits of the fraction name the piece.
func splitLog(x Float, offset int) (m, e Float, index Int) {
	w := x.Width
	// That fails for a subnormal x, and may overflow for a huge one, so those go by way of their mantissa.
	unusual := logUnusual(x)
	extreme := unusual.And(isRegular(x)).And(logUnusual(Abs(x)))
	usual, mantissa := FromBits(IAdd(Bits(x), offset)), FromBits(IAdd(Bits(Mantissa(x)), offset))
	parts := []Float{usual, NormalExponent(usual)}
	parts = RareAll(unusual, RareAll(extreme, []Float{mantissa, Add(NormalExponent(mantissa), Exponent(x))}, parts), parts)

	shifted, e := Bits(parts[0]), parts[1]
	m = FromBits(IAdd(And(shifted, w.FractionMask()), w.Bits(1)-uint64(offset)))
	return m, e, logPiece(shifted)
}

// logOffset returns how many encodings below 1 the first piece starts.
func logOffset(w Width, piecesBelow int) int {
	return int((float64(piecesBelow) + logOverlap) * Pow2(w.FractionBits()-logTableBits))
}

// logPiece returns an index whose low bits name the piece. A look-up ignores the others.
func logPiece(shifted Int) Int { return Shr(shifted, shifted.Width.FractionBits()-logTableBits) }

// logUnusual reports whether x is anything but a positive normal number below the last binade.
func logUnusual(x Float) Mask { return Outside(x, x.Width.MinNormal(), Pow2(x.Width.MaxExp())) }

// isRegular reports whether x is finite and not zero.
func isRegular(x Float) Mask { return Less(0, Abs(x)).And(Less(Abs(x), Inf)) }

// logSpecial returns y, a logarithm of x, with the special values for x outside (0, Inf).
func logSpecial(x, y Float) Float { return Mend(logUnusual(x), logAtEdges(x, y), y) }

// logAtEdges is the rare path of [logSpecial].
func logAtEdges(x, y Float) Float {
	special := Select(Equal(x, 0), -Inf, Select(Equal(x, Inf), Inf, NaN))
	return Select(Less(0, x).And(Less(x, Inf)), y, special)
}
