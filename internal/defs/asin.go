package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Asin() *Function {
	return define(Function{
		Name: "Asin", Family: ElementaryFamily, Device: "asin", Doc: "the arcsine of x, in radians",
		Body: unary(asin), MaxULP: 1, Monotonic: Rising, Exact: "asin(x)", OftenAt: []float64{0},
		Special: []string{"Asin(±0) = ±0", "Asin(x) = NaN for |x| > 1", "Asin(NaN) = NaN"},
	})
}

func (Catalog) Acos() *Function {
	return define(Function{
		Name: "Acos", Family: ElementaryFamily, Device: "acos", Doc: "the arccosine of x, in radians",
		Body: unary(acos), MaxULP: 1, Monotonic: Falling, Exact: "acos(x)",
		Special: []string{"Acos(1) = +0", "Acos(x) = NaN for |x| > 1", "Acos(NaN) = NaN"},
	})
}

func (Catalog) AsinPi() *Function {
	return define(Function{
		Name: "AsinPi", Family: ElementaryFamily, Device: "asinpi", Doc: "the arcsine of x, divided by Pi",
		Body: unary(asinPi), MaxULP: 1, Limit: 0.5, Monotonic: Rising, Exact: "asinpi(x)",
		Special: []string{"AsinPi(±0) = ±0", "AsinPi(±1) = ±0.5", "AsinPi(x) = NaN for |x| > 1", "AsinPi(NaN) = NaN"},
	})
}

func (Catalog) AcosPi() *Function {
	return define(Function{
		Name: "AcosPi", Family: ElementaryFamily, Device: "acospi", Doc: "the arccosine of x, divided by Pi",
		Body: unary(acosPi), MaxULP: 1, Limit: 1, Monotonic: Falling, Exact: "acospi(x)",
		Special: []string{"AcosPi(1) = +0", "AcosPi(±0) = 0.5", "AcosPi(-1) = 1", "AcosPi(x) = NaN for |x| > 1", "AcosPi(NaN) = NaN"},
	})
}

// An arc is the angle s + s·z·P(z), where one series P serves two cases:
//
//	asin x    for |x| ≤ ½,  with s = x                    and z = x²;
//	acos |x|  for |x| > ½,  with s = chord = √(2 - 2|x|)  and z = s²/4.
//
// The magnitude of each result is that of the arc plus a base of 0, -1 or -2 right angles.
type arc struct {
	outer                    Mask // |x| > ½
	s, z, chord, chordSquare Float
}

func newArc(x Float) arc {
	a := arc{outer: Greater(Abs(x), 0.5), chordSquare: FMA(Abs(x), -2, 2)}
	a.chord = Sqrt(a.chordSquare)
	a.s, a.z = Select(a.outer, a.chord, x), Min(Mul(x, x), FMA(Abs(x), -0.5, 0.5))
	return a
}

// asin returns the arcsine of |x| with the sign of x. It is the [arc] itself up to ½, and π/2 less the arc
// beyond. The square root is corrected by its remainder, and the right angle by [rightAngleError].
//
// Error budget of Asin and Acos, in ULP, just above x = ½:
//
//	                                        float32  float64
//	the fit of P                               0.09     0.14
//	what the correction of the root misses     0.05     0.05
//	evaluating s·z·P(z)                        0.10     0.10
//	the last rounding                          0.50     0.50
//	total                                      0.74     0.79
func asin(x Float) Float {
	a := newArc(Abs(x))
	base := x.Const(-inRadians.rightAngle(x.Width))
	sum := Add(base, a.chord)
	low := FMA(a.remainder(Sub(sum, base)), roughQuotient(0.5, a.chord), rightAngleError(base))
	y := Add(Select(a.outer, sum, a.s), a.tail(Select(a.outer, low, 0)))
	return sineOnly(x, Copysign(y, x))
}

// acos is π/2 less the [arc] for |x| ≤ ½, the arc itself for x > ½, and π less the arc for x < -½.
func acos(x Float) Float {
	a := newArc(x)
	base := a.acosBase(x, inRadians.rightAngle(x.Width))
	sum := Add(base, a.s)
	added := Sub(sum, base)
	low := Select(a.outer, Mul(a.remainder(added), roughQuotient(0.5, a.chord)), Sub(x, added))
	return sineOnly(x, Abs(Add(sum, a.tail(Add(low, rightAngleError(base))))))
}

// asinPi is [asin] with s multiplied by 1/π in two words, and with that factor inside the polynomial.
//
// Error budget of AsinPi and AcosPi, in ULP, just above x = ½:
//
//	                                        float32  float64
//	the fit of P, there                        0.11     0.18
//	what the correction of the root misses     0.07     0.07
//	evaluating the small terms                 0.11     0.11
//	the last rounding                          0.50     0.50
//	total                                      0.79     0.86
func asinPi(x Float) Float {
	a := newArc(Abs(x))
	return sineOnly(x, Copysign(a.halfTurns(Select(a.outer, -magnification/2, 0)), x))
}

func acosPi(x Float) Float {
	a := newArc(x)
	return sineOnly(x, Abs(a.halfTurns(a.acosBase(x, magnification/2))))
}

// acosBase returns the base for the arccosine, given the size of a right angle.
func (a arc) acosBase(x Float, right float64) Float {
	return Select(a.outer, whereNegative(x, -2*right), -right)
}

// remainder returns chord² - root². Over 2·chord, that is what root lacks of the exact chord.
func (a arc) remainder(root Float) Float { return FMA(Neg(root), root, a.chordSquare) }

// series returns P(z).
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

// sineOnly returns y, or NaN where x is not in [-1, 1].
func sineOnly(x, y Float) Float { return Mend(Beyond(x, 1), Select(LessEq(Abs(x), 1), y, NaN), y) }
