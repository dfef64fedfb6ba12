package run

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

func TestEveryFunction(t *testing.T) {
	for _, k := range suite.All() {
		if k.T.Parts() == 2 {
			continue
		}
		want := suite.Arguments(k.Params, k.Cases(suite.Mixed, suite.Seeded(1), 70))
		if k.Lines > 0 {
			want[0] = want[0].Cut(0, 1)
		}
		k.Vector(want)
		got := slices.Clone(want)
		var args []formula.Arg
		for i, p := range k.Params {
			if p.Output {
				got[i] = suite.NewSlice(p.Elem, want[i].Len())
			}
			args = append(args, got[i].Arg(p.Name, p.Scalar))
		}
		r, err := Compile(formula.Of(k.Instance), kernel.Library{sets[k.Function.Name]}).Bind(args)
		if err == nil {
			err = r.Compute(t.Context())
		}
		if err != nil || suite.Digest(got) != suite.Digest(want) {
			t.Errorf("%s differs from vecmath (%v)", k.Name, err)
		}
	}
}

func TestStepsAreSharedAndSlotsReused(t *testing.T) {
	g := &formula.Graph{}
	call := func(name string, args ...*formula.Node) *formula.Node {
		return g.Call(defs.Named(name).Instance(ir.Variant{T: ir.Float32}), args...)[0]
	}
	x, y := g.Input("x", ir.Float32, formula.PerElement), g.Input("y", ir.Float32, formula.PerElement)
	const rounds = 100
	for range rounds {
		call("Log", x) // which no output needs
		x = call("Mul", call("Exp", call("Add", x, y)), call("Exp", call("Add", y, x)))
	}
	g.Output("dst", x)
	if p := newPlan(g.Pruned(), kernel.Library{kernel.Add, kernel.Mul, kernel.Exp}); len(p.steps) != 3*rounds || p.slots > 2 {
		t.Errorf("%d steps and %d slots", len(p.steps), p.slots)
	}
}
