//go:build mpfr

package mpfr

import (
	"math"
	"testing"
)

// Where MPC is quick, the identities that stand in for it elsewhere must agree with it.
func TestIdentitiesAgreeWithMPC(t *testing.T) {
	const precision, agreed = 192, 150
	var parts []Real
	for _, v := range []float64{0, 0x1p-70, 0.6, 0.8, 1 - 0x1p-53, 1, 1 + 0x1p-52, math.Pi / 2, 700} {
		parts = append(parts, New(v, precision), New(-v, precision))
	}
	same := func(a, b Real) bool {
		if difference := a.Sub(b); difference.Regular() {
			return b.Regular() && difference.Exponent() < b.Exponent()-agreed
		}
		return math.Float64bits(a.Float64()) == math.Float64bits(b.Float64())
	}
	for name, identity := range complexFunctions {
		for _, x := range parts {
			for _, y := range parts {
				if got, want := identity(Complex{x, y}), callMPC(name[1:], []Real{x, y}); !same(got.re, want.re) || !same(got.im, want.im) {
					t.Errorf("%s(%v, %v) = %v, %v, but MPC gives %v, %v", name, x.Float64(), y.Float64(),
						got.re.Float64(), got.im.Float64(), want.re.Float64(), want.im.Float64())
				}
			}
		}
	}
}
