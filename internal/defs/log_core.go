package defs

import (
	"fmt"
	"math/rand/v2"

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

// reduceLog reduces |x|. It takes zeros, infinities and NaN for 1.
func reduceLog(x Float) logArgument {
	w := x.Width
	unusual, a := logUnusual(x), Abs(x)
	regular := Less(0, a).And(Less(a, Inf))
	shifted := Bits(Rare(unusual, Select(regular, Mantissa(x), 1), x))

	overlap := int(logOverlap * Pow2(w.FractionBits()-logTableBits))
	shifted = IAdd(shifted, overlap)
	index := Shr(shifted, w.FractionBits()-logTableBits)
	m := FromBits(ISub(Or(And(shifted, w.FractionMask()), w.Bits(1)), overlap))
	e := NormalExponent(FromBits(shifted))
	r := FMA(m, Lookup(fit.Table(w, logInverses, logPieces), index), -1)
	return logArgument{Rare(unusual, Add(e, Select(regular, Exponent(x), 0)), e), r, index}
}

// tabled returns log(2**e / inverse) for the logarithm of that name. The high parts
// of the constants lie on so coarse a grid that the high word is exact.
func (a logArgument) tabled(log string) wide {
	w := a.r.Width
	coarse := func(formula string) string {
		return fmt.Sprintf("rint_roundeven(%s*0x1p%d)/0x1p%[2]d", formula, ByWidth(w, 16, 42))
	}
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
func logSpecial(x, y Float) Float {
	special := Select(Equal(x, 0), -Inf, Select(Equal(x, Inf), Inf, NaN))
	return Rare(logUnusual(x), Select(Less(0, x).And(Less(x, Inf)), y, special), y)
}

func hardLogarithm(r *rand.Rand, w Width) []float64 {
	power := Pow2(r.IntN(2*w.MaxExp()+w.FractionBits()) + w.MinExp() - w.FractionBits())
	return []float64{oneOf(r, near(r, 1, 3), uniform(r, 0.9, 1.15), uniform(r, 0.5, 2), power)}
}
