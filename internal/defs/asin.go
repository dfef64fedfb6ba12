package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Asin", Family: ElementaryFamily, Device: "asin", Doc: "the arcsine of x, in radians",
	Body: unary(asin), MaxULP: 1, Exact: "asin(x)",
	Special: []string{"Asin(±0) = ±0", "Asin(x) = NaN for |x| > 1", "Asin(NaN) = NaN"},
})

var _ = define(Function{
	Name: "Acos", Family: ElementaryFamily, Device: "acos", Doc: "the arccosine of x, in radians",
	Body: unary(acos), MaxULP: 1, Exact: "acos(x)",
	Special: []string{"Acos(1) = +0", "Acos(x) = NaN for |x| > 1", "Acos(NaN) = NaN"},
})

var _ = define(Function{
	Name: "AsinPi", Family: ElementaryFamily, Device: "asinpi", Doc: "the arcsine of x, divided by Pi",
	Body: unary(asinPi), MaxULP: 1, Limit: 0.5, Exact: "asinpi(x)",
	Special: []string{"AsinPi(±0) = ±0", "AsinPi(±1) = ±0.5", "AsinPi(x) = NaN for |x| > 1", "AsinPi(NaN) = NaN"},
})

var _ = define(Function{
	Name: "AcosPi", Family: ElementaryFamily, Device: "acospi", Doc: "the arccosine of x, divided by Pi",
	Body: unary(acosPi), MaxULP: 1, Limit: 1, Exact: "acospi(x)",
	Special: []string{"AcosPi(1) = +0", "AcosPi(±0) = 0.5", "AcosPi(-1) = 1", "AcosPi(x) = NaN for |x| > 1", "AcosPi(NaN) = NaN"},
})

func asin(x Float) Float {
	a := newArc(Abs(x))
	base := x.Const(-inRadians.rightAngle(x.Width))
	sum := Add(base, a.chord)
	low := FMA(a.remainder(Sub(sum, base)), roughQuotient(0.5, a.chord), rightAngleError(base))
	y := Add(Select(a.outer, sum, a.s), a.tail(Select(a.outer, low, 0)))
	return sineOnly(x, Copysign(y, x))
}

func acos(x Float) Float {
	a := newArc(x)
	base := a.acosBase(x, inRadians.rightAngle(x.Width))
	sum := Add(base, a.s)
	added := Sub(sum, base)
	low := Select(a.outer, Mul(a.remainder(added), roughQuotient(0.5, a.chord)), Sub(x, added))
	return sineOnly(x, Abs(Add(sum, a.tail(Add(low, rightAngleError(base))))))
}

func asinPi(x Float) Float {
	a := newArc(Abs(x))
	return sineOnly(x, Copysign(a.halfTurns(Select(a.outer, -magnification/2, 0)), x))
}

func acosPi(x Float) Float {
	a := newArc(x)
	return sineOnly(x, Abs(a.halfTurns(a.acosBase(x, magnification/2))))
}

// An arc is the angle s + s·z·P(z), where one series P serves two cases:
//
//	asin x    for |x| ≤ ½,  with s = x                    and z = x²;
//	acos |x|  for |x| > ½,  with s = chord = √(2 - 2|x|)  and z = s²/4.
//
// Each result has the magnitude of the arc plus a base of 0, -1 or -2 right angles.
type arc struct {
	outer                    Mask
	s, z, chord, chordSquare Float
}

func newArc(x Float) arc {
	a := arc{outer: Greater(Abs(x), 0.5), chordSquare: FMA(Abs(x), -2, 2)}
	a.chord = Sqrt(a.chordSquare)
	a.s, a.z = Select(a.outer, a.chord, x), Min(Mul(x, x), FMA(Abs(x), -0.5, 0.5))
	return a
}

func (a arc) acosBase(x Float, right float64) Float {
	straight := FromBits(And(Sar(Bits(x), int(x.Width)-1), x.Width.Bits(-2*right)))
	return Select(a.outer, straight, -right)
}

// remainder returns 2·chord times what root lacks of the exact chord.
func (a arc) remainder(root Float) Float { return FMA(Neg(root), root, a.chordSquare) }

func (a arc) series(u angleUnit) Float { return u.series(a.z, "asin", 0.25, ByWidth(a.z.Width, 5, 12)) }

// tail returns s·z·P(z) + low.
func (a arc) tail(low Float) Float { return FMA(Mul(a.s, a.z), a.series(inRadians), low) }

// halfTurns returns the sum of the arc and a magnified base, in half turns.
func (a arc) halfTurns(base Float) Float {
	scale := wideConst(base, magnifiedRadian)
	sum := Add(base, Mul(a.s, scale.hi))
	low := FMA(a.s, scale.hi, Sub(base, sum))
	low = Select(a.outer, FMA(a.remainder(a.chord), roughQuotient(0.5*magnification/math.Pi, a.chord), low), low)
	return Mul(Add(sum, FMA(a.s, FMA(a.z, a.series(inHalfTurns), scale.lo), low)), 1.0/magnification)
}

// roughQuotient returns c/x to within 12%, as [roughReciprocal] does.
func roughQuotient(c float64, x Float) Float {
	return FromBits(ISub(x.Width.Bits(1)+x.Width.Bits(0.95*c), Bits(x)))
}

// sineOnly returns y, or NaN where x is not in [-1, 1].
func sineOnly(x, y Float) Float { return Mend(Beyond(x, 1), Select(LessEq(Abs(x), 1), y, NaN), y) }
