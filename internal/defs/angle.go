package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// An angle is steps·π/16 + r, with |r| about π/32 at most. Only the low five bits of steps count:
// four pick an entry of a table for half a turn, and the fifth tells the half turns apart.
type angle struct {
	steps Int
	r     wide
}

// angleSteps is the number of steps in a half turn.
const angleSteps = 16

// largestSquare bounds r². It exceeds (π/32)² because the choice of steps rests on a rounded 16/π.
func largestSquare(w Width) float64 { return ByWidth(w, 0.0105, 0.00965) }

// halfTurns returns a word whose sign bit tells whether the number of half turns is odd.
func (a angle) halfTurns() Int { return Shl(a.steps, int(a.steps.Width)-5) }

// largeAngle reports whether x is NaN, or too large for the usual reduction.
func largeAngle(x Float) Mask { return Beyond(x, ByWidth(x.Width, 0x1p17, 0x1p40)) }

// reduceAngle reduces |x| by the method of Cody and Waite, with π/16 = s₀ + s₁ + s₂ in three words:
//
//	r = ((|x| - n·s₀) - n·s₁) - n·s₂.
//
// The inner difference is exact. The product n·s₁ is split at that difference's last place,
// so that subtracting its upper part is exact too. What remains is the low word of r.
func reduceAngle(x Float) angle {
	w := x.Width
	step := fit.Parts(w, "pi/16", 3)
	a := Abs(x)
	n := Nearest(a, angleSteps/math.Pi, 0)
	second := Nearest(n.Value, step[1], w.FractionBits()+4).Value
	hi := Sub(FMA(n.Value, -step[0], a), second)
	lo := FMA(n.Value, -step[2], FMA(n.Value, -step[1], second))

	usual, large := angle{n.Index, wide{hi, lo}}, largeAngle(x)
	return rareAngle(large, rareAngle(large.And(IsFinite(x)), reduceHugeAngle(a), usual), usual)
}

// rareAngle is [Rare] for angles.
func rareAngle(m Mask, unusual, usual angle) angle {
	words := func(a angle) []Float { return []Float{FromBits(a.steps), a.r.hi, a.r.lo} }
	chosen := RareAll(m, words(unusual), words(usual))
	return angle{Bits(chosen[0]), wide{chosen[1], chosen[2]}}
}

// reduceHugeAngle is the method of Payne and Hanek, in float64 for both widths. It multiplies x by 16/π,
// with only those bits of the constant that matter: the whole part modulo 32 is the steps, and the rest gives r.
//
// With x = m·2**(16j) and m in [2, 2**17), m is a multiple of 2**-51. So the bits of 2**(16j)·16/π from 2**56
// up add only multiples of 32, which are whole turns. A table holds the 212 bits below those, as four digits.
func reduceHugeAngle(x Float) angle {
	bits := Bits(x.To(W64))
	// The top bit of the exponent field is set, as x > 2. The next six are j, and the last four stay with m.
	j := Shr(bits, W64.FractionBits()+4)
	m := FromBits(And(bits, uint64(1<<62|1<<56-1)))
	digit := func(k int) Float {
		// The difference of two such remainders is the 53 bits between them.
		down := func(k int) string { return fmt.Sprintf("remainder(exp2(16*j)*16/pi, 0x1p%d)", 56-53*k) }
		return Lookup(fit.Table(W64, down(k)+"-"+down(k+1), ByWidth(x.Width, 8, 64)), j)
	}
	p0, p1, p2 := twoProduct(m, digit(0)), twoProduct(m, digit(1)), twoProduct(m, digit(2))

	// The first product has so few bits that its part below a turn is exact in one word.
	top := Add(FMA(Round(Mul(p0.hi, 1.0/32), num.ToNearestEven), -32, p0.hi), p0.lo)
	steps := Nearest(Add(top, p1.hi), 1, 0)
	upper, lower := twoSum(Sub(top, steps.Value), p1.hi), twoSum(p1.lo, p2.hi)
	fraction := twoSum(upper.hi, lower.hi)
	fraction.lo = Add(Add(fraction.lo, upper.lo), Add(lower.lo, FMA(m, digit(3), p2.lo)))

	// That fraction of a step becomes radians.
	step := wideConst(m, "pi/16")
	r := twoProduct(fraction.hi, step.hi)
	r = fastTwoSum(r.hi, FMA(fraction.lo, step.hi, FMA(fraction.hi, step.lo, r.lo)))
	if x.Width == W32 {
		hi := r.hi.To(W32)
		r = wide{hi, Sub(r.hi, hi.To(W64)).To(W32)}
	}
	return angle{steps.Index.To(x.Width), r}
}
