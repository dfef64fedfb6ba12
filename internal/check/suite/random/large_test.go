package random

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run"
)

// The tests that use these formulas would still pass if they were not divided, and show nothing.
func TestLargeFormulasAreDivided(t *testing.T) {
	programOf := func(f *Formula) *formula.Program { return operand.Cast[*run.Program](*f.Program).Formula }
	for seed := range uint64(3) {
		p := programOf(Deep(seed))
		temporaries := p.Passes[0].Elements.Ports[len(p.Body.Ports):]
		if !slices.ContainsFunc(temporaries, func(p formula.Port) bool { return p.Shape == formula.PerColumn }) {
			t.Errorf("deep formula %d keeps no row", seed)
		}
	}
	p := programOf(Wide(1, 280, 3))
	for _, g := range []*formula.Graph{p.Body, p.Passes[0].Elements, p.Passes[len(p.Passes)-1].Elements} {
		if len(p.Chain(g).Kernels) == 1 {
			t.Error("a graph of the wide formula is one kernel")
		}
	}
}
