package formula

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// normalizing returns the program that divides by the sum so many times.
func normalizing(times int) *Program {
	g := &Graph{}
	v := g.Input("x", ir.Float32, PerElement)
	for range times {
		v = g.step(defs.Named("Div"), v.Elem, v, g.sum(v))
	}
	g.Output("y", v)
	return NewProgram(g)
}

func countSteps(graphs ...*Graph) (steps int) {
	for _, g := range graphs {
		if g != nil {
			steps += len(g.liveSteps())
		}
	}
	return steps
}

func TestPassesAreLinear(t *testing.T) {
	for times, wantRows := range map[int]int{1: 0, 2: 0, 7: 0, 50: 2, 5000: 2} {
		p, steps, rows := normalizing(times), 0, 0
		for _, pass := range p.Passes {
			steps += countSteps(pass.Scalars, pass.Elements)
		}
		for _, port := range p.passPorts {
			if port.Shape == PerColumn {
				rows++
			}
		}
		if steps > (cost.MostRecomputing+1)*2*times || rows != wantRows {
			t.Errorf("%d reductions take %d steps, and %d temporaries the length of a row", times, steps, rows)
		}
	}
}

func TestUniformStepsLeaveTheBody(t *testing.T) {
	g := &Graph{}
	x, c := g.Input("x", ir.Float32, PerElement), g.Input("c", ir.Float32, Uniform)
	g.Output("y", g.step(catalog.Mul(), c.Elem, x, g.step(defs.Named("Abs"), c.Elem, g.step(catalog.Neg(), c.Elem, c))))
	if p := NewProgram(g); countSteps(p.Uniforms) != 2 || countSteps(p.Body) != 1 {
		t.Errorf("%d uniform steps, and %d others", countSteps(p.Uniforms), countSteps(p.Body))
	}
}

func TestKernelsAreBounded(t *testing.T) {
	wide := &Graph{}
	var inputs []*Node
	for range 1000 {
		inputs = append(inputs, wide.step(defs.Named("Exp"), ir.Float32, wide.Input("", ir.Float32, PerElement)))
	}
	for i, x := range inputs {
		wide.Output("", wide.step(catalog.Sub(), x.Elem, x, inputs[len(inputs)-1-i]))
		wide.Output("", wide.sum(x))
		wide.Output("", inputs[0])
	}
	for _, p := range []*Program{NewProgram(wide), normalizing(1000)} {
		graphs := []*Graph{p.Body}
		for _, pass := range p.Passes {
			graphs = append(graphs, pass.Elements)
		}
		for _, g := range graphs {
			steps := 0
			for _, k := range p.Chain(g).Kernels {
				steps += countSteps(k.Graph)
				if len(k.Ports) > mostKernelPorts || len(k.Graph.Tiers()) > cost.MostGPUTiers {
					t.Fatalf("a kernel has %d ports and %d tiers", len(k.Ports), len(k.Graph.Tiers()))
				}
				if written := k.Ports[:len(k.Graph.Outputs)]; slices.ContainsFunc(k.Ports[len(written):], func(port int) bool { return slices.Contains(written, port) }) {
					t.Fatal("a kernel reads a port that it writes")
				}
			}
			if steps != countSteps(g) {
				t.Fatalf("the kernels take %d steps for %d", steps, countSteps(g))
			}
		}
	}
}
