package math_test

import (
	"testing"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/math"
)

// Programs compare these with ==, as they hold in the standard package.
func TestFamiliarValues(t *testing.T) {
	for name, pair := range map[string][2]float64{
		"Exp(1)": {math.Exp(1), math.E}, "Log(E)": {math.Log(math.E), 1},
		"Log(2)": {math.Log(2), math.Ln2}, "Log(10)": {math.Log(10), math.Ln10}, "Exp(Ln2)": {math.Exp(math.Ln2), 2},
		"Atan(1)": {math.Atan(1), math.Pi / 4}, "Atan(1e17)": {math.Atan(1e17), math.Pi / 2},
		"Asin(1)": {math.Asin(1), math.Pi / 2}, "Acos(-1)": {math.Acos(-1), math.Pi}, "Acos(0)": {math.Acos(0), math.Pi / 2},
		"Atan2(3, 3)": {math.Atan2(3, 3), math.Pi / 4}, "Atan2(3, -3)": {math.Atan2(3, -3), 3 * math.Pi / 4},
		"Sin(Pi/2)": {math.Sin(math.Pi / 2), 1}, "Cos(Pi)": {math.Cos(math.Pi), -1}, "Cos(2*Pi)": {math.Cos(2 * math.Pi), 1},
		"Hypot(3, 4)": {math.Hypot(3, 4), 5}, "Gamma(21)": {math.Gamma(21), 2432902008176640000},
		"Pow(2, 0.5)": {math.Pow(2, 0.5), math.Sqrt2}, "Pow(10, -5)": {math.Pow(10, -5), 1e-5},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s = %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestPlainPowers(t *testing.T) {
	for i := 1; i < 5000; i++ {
		x := float64(i) / 10
		if got, want := [3]float64{math.Pow(x, 2), math.Pow(x, 0.5), math.Pow(x, -1)}, [3]float64{x * x, math.Sqrt(x), 1 / x}; got != want {
			t.Fatalf("the powers 2, 0.5 and -1 of %v are %v, want %v", x, got, want)
		}
		s := float32(x)
		if got, want := [3]float32{generic.Pown(s, 2), generic.PowScalar(s, 0.5), generic.Pow(s, -1)}, [3]float32{s * s, generic.Sqrt(s), 1 / s}; got != want {
			t.Fatalf("the powers 2, 0.5 and -1 of float32(%v) are %v, want %v", s, got, want)
		}
	}
	for n := -22; n <= 22; n++ {
		if got, want := math.Pow(10, float64(n)), math.Pow10(n); got != want {
			t.Errorf("Pow(10, %d) = %v, want %v", n, got, want)
		}
	}
}

// These are the floats next to a zero. The true values, for x and for float32(x), are MPFR's.
func TestNextToZeros(t *testing.T) {
	lgamma := func(x float64) float64 {
		y, _ := math.Lgamma(x)
		return y
	}
	for name, c := range map[string]struct {
		double          func(float64) float64
		single          func(float32) float32
		x, want, want32 float64
	}{
		"J0":     {math.J0, generic.J0[float32], 2.404825557695773, -6.1087652597367303e-17, 5.6434399591553125e-08},
		"J1":     {math.J1, generic.J1[float32], 47.90146088718545, -3.9960177358601002e-16, -1.9224726123327566e-07},
		"Y0":     {math.Y0, generic.Y0[float32], 0.8935769662791675, -2.3389279284062102e-17, 1.1747284061988444e-08},
		"Y1":     {math.Y1, generic.Y1[float32], 11.749154830839881, 6.8498071207704962e-18, -4.968074784799809e-08},
		"Lgamma": {lgamma, generic.Lgamma[float32], -2.4570247382208006, 5.6191923589500967e-17, -1.1287842529645816e-07},
	} {
		if got := c.double(c.x); !(math.Abs(got/c.want-1) <= 0x1p-51) {
			t.Errorf("%s(%v) = %v, want %v", name, c.x, got, c.want)
		}
		if got := c.single(float32(c.x)); !(math.Abs(float64(got)/c.want32-1) <= 0x1p-22) {
			t.Errorf("%s(float32(%v)) = %v, want %v", name, c.x, got, c.want32)
		}
	}
}
