package defs

import (
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// expTableBits is how many bits after the point the exponentials take from a table.
const expTableBits = 4

// expFraction returns 2**frac(n) · (1 + r·q), where frac(n) = n - floor(n).
// The table's rounding error is folded into the second factor.
func expFraction(n Step, r, q Float) Float {
	const power = "exp2(j/16)"
	t := Lookup(fit.Table(r.Width, power, 1<<expTableBits), n.Index)
	relativeError := Lookup(fit.Table(r.Width, power+"/stored("+power+")-1", 1<<expTableBits), n.Index)
	return FMA(t, FMA(r, q, relativeError), t)
}

// expLimit is a magnitude beyond which every exponential is zero or infinite.
func expLimit(w Width) float64 { return ByWidth(w, 160.0, 1100) }

// scaleAnywhere returns y·2**floor(n), for y below 2, where the result may overflow or underflow.
// A result that is sure to be zero is made from zero, as underflow is slow on Intel's cores.
func scaleAnywhere(y Float, n Step) Float {
	w := y.Width
	return Scale(Select(Less(n.Value, w.MinExp()-w.FractionBits()-2), 0, y), n.Value)
}

// hardExponent draws the base-2 logarithm of a result: anywhere, near 1, or at an edge of the range.
func hardExponent(r *rand.Rand, w Width) float64 {
	top, bottom := float64(w.MaxExp()+1), float64(w.MinExp()-w.FractionBits()-1)
	return oneOf(r, uniform(r, bottom, top), uniform(r, -2, 2), uniform(r, bottom-1, float64(w.MinExp()+1)),
		near(r, top, 8), near(r, bottom, 8))
}
