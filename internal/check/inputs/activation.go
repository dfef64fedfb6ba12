package inputs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/ir"
)

// hardActivation draws x for which e**x or 1+e**x is near a power of two, 1 is about to be lost beside e**x, or a tail underflows.
func hardActivation(r *rand.Rand, w ir.Width) []float64 {
	k, digits := float64(r.IntN(w.FractionBits()+4)), float64(w.FractionBits()+1)
	underflow := math.Ln2 * float64(-w.MinExp())
	x := oneOf(r, magnitude(r, -30, 1), uniform(r, 0, 4), near(r, k*math.Ln2, 5), near(r, (k+0.5)*math.Ln2, 5), near(r, math.Log(math.Exp2(k+1)-1), 6),
		math.Ln2*(digits+uniform(r, -1, 2)), uniform(r, underflow-3, underflow+digits), w.MinNormal()*magnitude(r, -w.FractionBits(), 3))
	return []float64{eitherSign(r, x)}
}

// hardGELU adds the last pieces, which are the steepest, the tail down to where it vanishes, and the least inputs, whose results are subnormal.
func hardGELU(r *rand.Rand, w ir.Width) []float64 {
	x, underflow := hardNormCDF(r, w)[0], ir.ByWidth(w, 13.0, 37.5)
	least := eitherSign(r, w.MinNormal()*magnitude(r, -w.FractionBits(), 3))
	return []float64{oneOf(r, x, x, -magnitude(r, -8, 1), -uniform(r, 0, 11), -uniform(r, underflow-2, underflow+2), least)}
}
