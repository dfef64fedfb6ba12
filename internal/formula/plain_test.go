package formula

import (
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

func TestConstantExponentsBecomePlainSteps(t *testing.T) {
	for _, e := range []ir.Elem{ir.Float32, ir.Float64, ir.Float16, ir.BFloat16} {
		g := &Graph{}
		x := g.Input("x", e, PerElement)
		for exponent, want := range map[float64]string{2: "Mul", 1: "FirstPower", 0.5: "HalfPower", -1: "Recip", 3: "Pow"} {
			step := g.step(defs.Named("Pow"), e, x, g.Constant(e, e.Format().Bits(exponent)))
			if got := step.Instance.Function.Name; got != want {
				t.Errorf("Pow(%s, %v) is %s, want %s", e, exponent, got, want)
			}
		}
		for n, want := range map[int32]string{2: "Mul", 1: "FirstPower", -1: "Recip", -2: "Pown"} {
			step := g.step(defs.Named("Pown"), e, x, g.Constant(ir.Int32, uint64(uint32(n))))
			if got := step.Instance.Function.Name; got != want {
				t.Errorf("Pown(%s, %v) is %s, want %s", e, n, got, want)
			}
		}
	}
}
