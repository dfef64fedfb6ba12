package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// An angleUnit is what an inverse trigonometric function measures its result in.
type angleUnit int

const (
	inRadians angleUnit = iota
	inHalfTurns
)

// Work in half turns is magnified until its last step, so that its low words do not underflow.
const (
	magnification   = 256
	magnifiedRadian = "256/pi" // one radian, in those units
)

// radians returns the size of the unit.
func (u angleUnit) radians() float64 {
	if u == inHalfTurns {
		return math.Pi
	}
	return 1
}

// name returns the name, in formulas, of the function's version for the unit.
func (u angleUnit) name(function string) string {
	if u == inHalfTurns {
		return function + "pi"
	}
	return function
}

// series returns (f(t) - t)/t³ from t² ≤ limit, in radians or in magnified half turns.
func (u angleUnit) series(square Float, f string, limit float64, terms int) Float {
	m := fit.Minimax{Of: "(" + f + "(sqrt(x))/sqrt(x)-1)/x", Weight: "x", Hi: limit, Terms: terms}
	if u == inHalfTurns {
		m.Of, m.Weight = m.Of+"*"+magnifiedRadian, "x/("+magnifiedRadian+")"
	}
	return polynomial(square, m)
}

// angleGrid is the last place of π. Sums of its multiples are exact up to 4.
func angleGrid(w Width) float64 { return Pow2(1 - w.FractionBits()) }

// rightAngle returns the point of the angleGrid that is nearest to a right angle.
func (u angleUnit) rightAngle(w Width) float64 {
	return math.Round(math.Pi/2/u.radians()/angleGrid(w)) * angleGrid(w)
}

// rightAngleError returns what base, a multiple of the rounded right angle in radians, lacks of that multiple of π/2.
func rightAngleError(base Float) Float {
	return Mul(base, fit.Value(base.Width, fmt.Sprintf("pi/2/%x-1", inRadians.rightAngle(base.Width))))
}

// whereNegative returns v where the sign bit of x is set, and 0 elsewhere.
func whereNegative(x Float, v float64) Float {
	return FromBits(And(Sar(Bits(x), int(x.Width)-1), x.Width.Bits(v)))
}
