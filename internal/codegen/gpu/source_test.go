package gpu

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

func init() { ir.AfterEachPass = (*ir.Kernel).Verify }

// What the kernels compute is tested in package gpu, and that the vendors' compilers take them in internal/driver.

// chain returns the formula that applies some functions to a row, over and over.
func chain(steps int, functions ...string) Formula {
	g := &formula.Graph{}
	v := g.Input("x", ir.Float32, formula.PerElement)
	for i := range steps {
		v = g.Call(defs.Named(functions[i%len(functions)]).Instance(ir.Variant{T: ir.Float32}), v)[0]
	}
	g.Output("y", v)
	return Formula{Graph: g, Fit: RowsOf(1024, 4)}
}

func TestDeepFormulaNeedsNoDeepStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	for _, f := range []Formula{chain(10_000, "Neg", "Abs"), chain(5000, "Sqrt"), chain(500, "Log")} {
		if !strings.Contains(PTX(f, Hopper), "st.global") || !strings.Contains(HIP(f), "*(u32 *)") {
			t.Error("the kernel stores nothing")
		}
	}
}

// The bytes allocated stand for the work done, as they do not depend on the machine's load.
func TestWorkIsLinearInTheSteps(t *testing.T) {
	allocated := func(f Formula) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		PTX(f, Hopper)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	short, long := chain(60, "Log", "Sqrt", "Exp"), chain(480, "Log", "Sqrt", "Exp")
	if growth := allocated(long) / allocated(short); growth > 8*1.5 {
		t.Errorf("8 times the steps take %.1f times the memory", growth)
	}
}
