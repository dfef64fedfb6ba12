package decide_test

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/codegen/decide"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// follow returns the path on which some inputs end, or nil.
func follow(paths []decide.Path, inputs []uint64) *ir.Kernel {
	for next := 0; next != decide.Whole && paths != nil; {
		path := paths[next]
		taken := slices.IndexFunc(path.Exits, func(exit *ir.Node) bool {
			_, stays := path.With(path.Graph, []*ir.Node{exit}, nil).Eval(inputs)
			return !stays
		})
		if taken < 0 {
			return path.Kernel
		}
		next = path.Onward[taken]
	}
	return nil
}

func TestEverydayArgumentsNeedLittleWork(t *testing.T) {
	c := defs.Catalog{}
	for _, call := range []struct {
		f         *defs.Function
		arguments []float64
	}{
		{c.Exp(), []float64{-ir.Inf}}, {c.Exp(), []float64{-900}}, {c.Log(), []float64{0}}, {c.Erfc(), []float64{40}}, {c.J0(), []float64{0}},
		{c.Pow(), []float64{0, 2}}, {c.Pow(), []float64{0, 3}}, {c.Pow(), []float64{-3, 2}}, {c.Pow(), []float64{7, 0.5}}, {c.Pow(), []float64{7, 0}},
	} {
		in := call.f.Instance(ir.Variant{T: ir.Float64})
		var inputs []uint64
		for _, a := range call.arguments {
			inputs = append(inputs, ir.W64.Bits(a))
		}
		want, _ := in.Eval(inputs)
		if path := follow(decide.Paths(in.Single()), inputs); path == nil || path.Has(ir.OpLookup) {
			t.Errorf("%s%v has no short path", in.Name, call.arguments)
		} else if got, _ := path.Eval(inputs); !slices.Equal(got, want) {
			t.Errorf("%s%v = %x, want %x", in.Name, call.arguments, got, want)
		}
	}
}

func TestPathsOfRandomPrograms(t *testing.T) {
	compared := 0
	for seed := range programs.Seeds(60) {
		k := programs.Random(seed)
		if len(k.Inputs()) > 4 {
			continue // the probes would be too many
		}
		paths, trial := decide.Paths(k), programs.NewTrial(k, 40)
		for i := range 40 {
			inputs := suite.Row(trial.Args[len(k.Outputs()):], i)
			if path := follow(paths, inputs); path != nil {
				compared++
				want, _ := k.Eval(inputs)
				if got, _ := path.Eval(inputs); !slices.Equal(got, want) {
					t.Fatalf("%s(%x) = %x, want %x", path.Name, inputs, got, want)
				}
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d inputs ended on a path", compared)
	}
}
