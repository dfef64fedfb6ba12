package vecmath_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// Rounding down and up encloses the true value, even where that is out of range.
func ExampleExpRounded() {
	x := []float32{0, 1, 100, -200}
	lower, upper := make([]float32, len(x)), make([]float32, len(x))
	vecmath.ExpRounded(lower, x, num.ToNegativeInf)
	vecmath.ExpRounded(upper, x, num.ToPositiveInf)
	fmt.Println(lower)
	fmt.Println(upper)
	// Output:
	// [1 2.7182817 3.4028235e+38 0]
	// [1 2.718282 +Inf 1e-45]
}

// A result that a float32 holds lies on a rounding boundary, from which the least error would move it in a directed mode.
func TestRoundedKeepsExactResults(t *testing.T) {
	var octaves, powersOfTwo, decades, powersOfTen, roots, cubes []float32
	for n := -149; n <= 127; n++ {
		octaves, powersOfTwo = append(octaves, float32(n)), append(powersOfTwo, float32(math.Ldexp(1, n)))
	}
	for n := range 11 {
		decades, powersOfTen = append(decades, float32(n)), append(powersOfTen, float32(math.Pow10(n)))
	}
	for n := -256.0; n <= 256; n++ {
		for _, scale := range []float64{0x1p-49, 1, 0x1p34} {
			root := n * scale
			roots, cubes = append(roots, float32(root)), append(cubes, float32(root*root*root))
		}
	}
	for name, c := range map[string]struct {
		f       func(dst, x []float32, mode num.Rounding)
		x, want []float32
	}{
		"Exp2":  {vecmath.Exp2Rounded[float32], octaves, powersOfTwo},
		"Log2":  {vecmath.Log2Rounded[float32], powersOfTwo, octaves},
		"Exp10": {vecmath.Exp10Rounded[float32], decades, powersOfTen},
		"Log10": {vecmath.Log10Rounded[float32], powersOfTen, decades},
		"Cbrt":  {vecmath.CbrtRounded[float32], cubes, roots},
	} {
		for _, mode := range []num.Rounding{num.ToNearestEven, num.ToZero, num.ToNegativeInf, num.ToPositiveInf} {
			got := make([]float32, len(c.x))
			c.f(got, c.x, mode)
			for i := range got {
				if math.Float32bits(got[i]) != math.Float32bits(c.want[i]) {
					t.Errorf("%sRounded(%v, %v) = %v, want %v", name, c.x[i], mode, got[i], c.want[i])
				}
			}
		}
	}
}
