//go:build mpfr

package math_test

import (
	"testing"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/math"
)

// A vanishing function is one that must keep its relative accuracy at its zeros.
type vanishing struct {
	exact  *mpfr.Formula
	single func(float32) float32
	double func(float64) float64
}

func newVanishing(formula string, single func(float32) float32, double func(float64) float64) vanishing {
	return vanishing{mpfr.Parse(formula, ir.Float64.Format(), "x"), single, double}
}

func (f vanishing) at(x float64) mpfr.Real { return f.exact.Eval(mpfr.New(x, 128))[0] }

// checkZeroBetween tries floats on both sides of the one zero between a and b, at distances that double.
func (f vanishing) checkZeroBetween(t *testing.T, a, b float64) {
	t.Helper()
	negative := f.at(a).Float64() < 0
	if f.at(b).Float64() < 0 == negative {
		t.Fatalf("no zero lies between %v and %v", a, b)
	}
	for middle := (a + b) / 2; middle != a && middle != b; middle = (a + b) / 2 {
		if f.at(middle).Float64() < 0 == negative {
			a = middle
		} else {
			b = middle
		}
	}
	check := func(w ir.Width, bits uint64) {
		const bound = 2
		x := w.Value(bits)
		got := ir.ByWidth(w, float64(f.single(float32(x))), f.double(x))
		if err := ulps(got, f.at(x), 0) / ir.Pow2(52-w.FractionBits()); !(err <= bound) {
			t.Errorf("at the float%d %v, %v is off by %.2f ULP", w, x, got, err)
		}
	}
	for _, w := range []ir.Width{ir.W32, ir.W64} {
		nearest := w.Bits(w.Round(a))
		check(w, nearest)
		for shift := range w.FractionBits() - 7 {
			check(w, nearest+1<<shift)
			check(w, nearest-1<<shift)
		}
	}
}

func TestErrorAtZeros(t *testing.T) {
	for name, c := range map[string]struct {
		vanishing
		firstZero float64 // roughly; the others follow about π apart
	}{
		"J0": {newVanishing("j0(x)", generic.J0, math.J0), 2.4},
		"J1": {newVanishing("j1(x)", generic.J1, math.J1), 3.8},
		"Y0": {newVanishing("y0(x)", generic.Y0, math.Y0), 0.9},
		"Y1": {newVanishing("y1(x)", generic.Y1, math.Y1), 2.2},
	} {
		t.Run(name, func(t *testing.T) {
			for x := c.firstZero; x < 50; x += math.Pi {
				c.checkZeroBetween(t, x-0.5, x+0.5)
			}
		})
	}
	t.Run("Lgamma", func(t *testing.T) {
		f := newVanishing("lgamma(x)", generic.Lgamma, generic.Lgamma)
		for pole := -2.0; pole > -20; pole-- {
			f.checkZeroBetween(t, pole-0.6, pole)
			f.checkZeroBetween(t, pole-0.6, pole-1)
		}
	})
}
