package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

// tolerantExponential is [radix.exponential], but takes a rare path only where the result may overflow.
// It makes a subnormal result in integers, as arithmetic that underflows is slow on most cores.
func (b radix) tolerantExponential(x Float) Float {
	w := x.Width
	a := Max(x, -math.Ceil(expLimit(w)/b.log2)) // which also takes the place of a NaN
	y, n := b.unscaled(a)
	normal := IAdd(Bits(y), Shl(Shr(n.Index, n.Bits), w.FractionBits()))

	// Raised by 2**lift, a subnormal result is rounded by adding the least normal number, raised likewise.
	const lift = 100
	least := w.MinNormal() * Pow2(lift)
	raised := FromBits(IAdd(normal, uint64(lift)<<w.FractionBits()))
	underflows := ILess(normal, w.Bits(w.MinNormal()))
	result := FromBits(ISelect(underflows, ISub(Bits(Add(raised, least)), w.Bits(least)), normal))
	return Rare(LessEq(b.largestUsual(w), a), b.exponential(x), Select(IsNaN(x), NaN, result))
}
