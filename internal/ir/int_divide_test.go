package ir

import (
	"math/rand/v2"
	"testing"
)

// A wrong reciprocal shows first at the greatest dividends that are next to a multiple of the divisor.
func TestDivisionByConstants(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, e := range []Elem{Uint32, Uint64} {
		greatest := e.Width().allBits()
		for i := range uint64(3000) {
			d := i + 1
			if i >= 1000 {
				d = max(1, r.Uint64()&greatest>>r.IntN(int(e.Width())))
			}
			k := Trace("divide", Variant{T: e}, func(c *Call) { c.SetInt("dst", e, UDiv(c.Int("x", e), d)) })
			if k.Has(OpUDiv) {
				t.Fatalf("%s: a division by %d is left", e, d)
			}
			multiple := greatest / d * d
			for _, a := range []uint64{0, d - 1, d, multiple - 1, multiple, greatest, r.Uint64() & greatest} {
				if got, _ := k.Eval([]uint64{a}); got[0] != a/d {
					t.Fatalf("%s: %d/%d gives %d", e, a, d, got[0])
				}
			}
		}
	}
}
