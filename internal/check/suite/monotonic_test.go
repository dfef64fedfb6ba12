package suite

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// Only the accuracy tool has the time to try every step. These tests try those that are likeliest to go wrong.

func TestMonotonicAtSeams(t *testing.T) {
	kernels := slices.DeleteFunc(All(), func(k Kernel) bool { return !k.HasTrend() || k.MaxULP <= 0.5 })
	eachKernel(t, kernels, func(t *testing.T, k Kernel) {
		if k.T == ir.Float64 && k.Function.Family == defs.CompositeFamily {
			t.Skip("only float32 is promised")
		}
		if found := k.SearchReversals(Seeded(4), 48); found != nil {
			t.Errorf("%d steps go against the trend, the first from %x", len(found), k.T.Width().Value(found[0]))
		}
	})
}

// Around these inputs a function is so flat, or a method so noisy, that a plainer method goes up and down.
func TestMonotonicWhereFlat(t *testing.T) {
	for name, points := range map[string][]float64{
		"Atan":       {-42.050327, 1e6, 0x1p25, 0x1.e00a34p+25, 0x1p52, 0x1p54},
		"AtanPi":     {42, 1e6, 0x1p25, 0x1p54},
		"Erfc":       {0.124, -0.2},
		"Erfcinv":    {0x1p-17, 0x1.1p-16, 1e-8},
		"Erfcx":      {0.124, -0.124, 15.3, 60},
		"Erfinv":     {0x1.5p-127, 0x1.5p-1023},
		"Exp":        {-0x1.faf9a6p-06, -0x1.ffp-06},
		"Exp10":      {-0x1.dd00f8p-07, 0x1.34704p-06},
		"Exp2":       {-0x1.fc1c32p-05},
		"I0":         {0x1p-11, -0.02},
		"NormCDF":    {0.24995373, -0.12},
		"NormCDFInv": {0x1p-17, 0x1.1p-17, 1e-8},
	} {
		kernels := slices.DeleteFunc(Of(defs.Named(name)), func(k Kernel) bool { return !k.HasTrend() })
		eachKernel(t, kernels, func(t *testing.T, k Kernel) {
			const reach = 1 << 16
			w := k.T.Width()
			for _, x := range points {
				if w.Round(x) == 0 {
					continue
				}
				if found := k.Reversals(w.Bits(w.Round(x))-reach, 2*reach); found != nil {
					t.Errorf("%d steps go against the trend, the first from %x", len(found), w.Value(found[0]))
				}
			}
		})
	}
}

// The check itself must see a wrong step, on either side of zero.
func TestReversalsAreFound(t *testing.T) {
	k := Of(defs.Named("Sinh"))[0]
	upsideDown := *k.Function
	upsideDown.Monotonic = defs.Falling
	k.Instance = &defs.Instance{Function: &upsideDown, Variant: k.Variant, Kernel: k.Kernel}
	for _, x := range []float64{5, -5} {
		if found := k.Reversals(ir.W32.Bits(x), 3000); len(found) != 3000 {
			t.Errorf("from %v, %d of 3000 wrong steps were found", x, len(found))
		}
	}
}
