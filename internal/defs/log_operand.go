package defs

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A logOperand is a double word u whose logarithm is wanted. Its high word is positive, normal,
// and below 2**(MaxExp-2), and its low word is a few last places at most.
type logOperand struct {
	wide
	moreExponent func(e Float) Float // if set, gives back to e a power of two that was taken out
}

// orHuge replaces u by 2**k·x in the lanes of m. As that may be too large for a logOperand,
// it takes out a power of two, which log adds to the exponent again.
func (u logOperand) orHuge(m Mask, x Float, k int) logOperand {
	const takenOut = 4
	return logOperand{
		rareWide(m, exactly(Mul(x, Pow2(k-takenOut))), u.wide),
		func(e Float) Float { return Rare(m, Add(e, takenOut), e) },
	}
}

// log reduces the high word exactly, to 2**e · (1+r)/c as in [reduceLog]. With δ = u.lo·c/2**e,
//
//	log u = log(2**e/c) + r + δ + (r+δ)²·p(r+δ).
func (u logOperand) log() Float {
	a, factor := u.reduce()
	tabled := a.tabled(baseE)
	return Add(tabled.hi, Add(a.r, logCurvature(FMA(u.lo, factor, a.r), FMA(u.lo, factor, tabled.lo))))
}

// reduce returns the reduction of the high word, and the factor c/2**e.
func (u logOperand) reduce() (a logArgument, factor Float) {
	w := u.hi.Width
	shifted := IAdd(Bits(u.hi), logOffset(w, 0))
	e, index := NormalExponent(FromBits(shifted)), logPiece(shifted)
	if u.moreExponent != nil {
		e = u.moreExponent(e)
	}
	// The table holds c·2**bias, so subtracting the exponent field of u leaves c/2**e.
	biased := Lookup(fit.Table(w, fmt.Sprintf("0x1p%d*%s", w.MaxExp(), logInverses), logPieces), index)
	factor = FromBits(ISub(Bits(biased), And(shifted, w.Bits(Inf))))
	return logArgument{e, FMA(u.hi, factor, -1), index}, factor
}
