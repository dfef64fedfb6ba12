package suite

import (
	"math"
	"testing"

	"github.com/devmath-go/devmath/vecmath"
)

// On AVX-512 some vectors of a block get their float64 roots from an estimate. Each hard
// input stands alone among ordinary ones, so that no other lane sends its block the slow way.
func TestSqrtFromEstimate(t *testing.T) {
	const block = 32
	r, x, roots := Seeded(8), make([]float64, 4*block), make([]float64, 4*block)
	for range 200_000 {
		// The root of 1 + k·2**-52, for a small odd k, is all but halfway between two floats.
		nearTie := math.Float64frombits(math.Float64bits(1) + r.Uint64N(1<<r.IntN(30)) - r.Uint64N(1<<r.IntN(30)))
		hard := []float64{math.Ldexp(nearTie, 2*(r.IntN(1050)-538)), math.Float64frombits(r.Uint64()), 0, math.Copysign(0, -1), math.Inf(1)}
		for i := range x {
			x[i] = 4 * r.Float64()
		}
		x[r.IntN(len(x))] = hard[min(r.IntN(len(hard)), r.IntN(len(hard)))]
		vecmath.Sqrt(roots, x)
		for i, got := range roots {
			if want := math.Sqrt(x[i]); math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("Sqrt(%x) = %x, want %x", x[i], got, want)
			}
		}
	}
}
