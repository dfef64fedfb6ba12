package suite

import (
	"math"
	"testing"

	"github.com/devmath-go/devmath/vecmath"
)

// The method repeats every two binades, so these hold every case of rounding.
func TestRsqrtRoundsFloat32Correctly(t *testing.T) {
	x, y := make([]float32, 1<<12), make([]float32, 1<<12)
	for start := math.Float32bits(1); start < math.Float32bits(4); start += uint32(len(x)) {
		for i := range x {
			x[i] = math.Float32frombits(start + uint32(i))
		}
		vecmath.Rsqrt(y, x)
		for i := range x {
			if !isNearestRsqrt(x[i], y[i]) {
				t.Fatalf("Rsqrt(%x) = %x", x[i], y[i])
			}
		}
	}
}

// isNearestRsqrt reports whether x·m² - 1 changes sign between the midpoints m on both sides of y.
// A float64 holds m² exactly.
func isNearestRsqrt(x, y float32) bool {
	excess := func(neighbour uint32) float64 {
		m := (float64(y) + float64(math.Float32frombits(neighbour))) / 2
		return math.FMA(float64(x), m*m, -1)
	}
	return excess(math.Float32bits(y)-1) < 0 && excess(math.Float32bits(y)+1) > 0
}
