package run

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

func TestEveryFunction(t *testing.T) {
	for _, k := range suite.All() {
		if k.T.Parts() == 2 {
			continue
		}
		want := k.Arguments(k.Cases(suite.Mixed, suite.Seeded(1), 70))
		if k.Rows > 0 {
			want[0] = want[0].Cut(0, 1)
		}
		k.Vector(want)
		got := slices.Clone(want)
		var args []formula.Arg
		for i, p := range k.Params {
			if p.Output {
				got[i] = suite.NewSlice(p.Elem, want[i].Len())
			}
			span := operand.Span{Base: operand.Of(got[i].Bytes).Base, Len: got[i].Len(), Size: p.Elem.Size()}
			if args = append(args, formula.Arg{Role: formula.Array, Name: p.Name, Elem: p.Elem, Span: span}); p.Scalar {
				args[i].Role, args[i].Cell = formula.Scalar, formula.CellOfBits(p.Elem, got[i].At(0))
			}
		}
		r, err := Start(t.Context(), new(formula.Hide(Compile(formula.Of(k.Instance)))), args)
		if err == nil {
			err = r.Compute(0, r.Rows)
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
	if p := newPlan(g.Pruned()); len(p.steps) != 3*rounds || len(p.slots) > 2 {
		t.Errorf("%d steps and %d slots", len(p.steps), len(p.slots))
	}
}
