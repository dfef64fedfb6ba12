package suite

import (
	"math"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/kernels/isa"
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

// On x86 the first vector of a block gets its float32 roots in that way. The steps
// cover every exponent, and every float near 1, where the roots that are all but ties lie.
func TestSqrt32FromEstimate(t *testing.T) {
	const one, near, step = 0x3f800000, 1 << 13, 16_411
	var hard []float32
	for bits := uint32(one - near); bits < one+near; bits++ {
		hard = append(hard, math.Float32frombits(bits))
	}
	for bits := uint32(0); bits < 1<<31; bits += step {
		hard = append(hard, math.Float32frombits(bits))
	}
	x, roots := slices.Repeat([]float32{2}, 128), make([]float32, 128)
	for _, level := range isa.Available()[1:] {
		On(level, func() {
			for _, x[0] = range hard {
				vecmath.Sqrt(roots, x)
				if got, want := roots[0], float32(math.Sqrt(float64(x[0]))); got != want && !math.IsNaN(float64(want)) {
					t.Fatalf("%v: Sqrt(%x) = %x, want %x", level, x[0], got, want)
				}
			}
		})
	}
}
