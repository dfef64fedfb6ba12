package peers

import (
	"errors"
	"math"
	"os/exec"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// differences holds, by function, the inputs on which docs/porting.md says that we differ from CUDA.
var differences = map[string]func(x []float64) bool{
	"Hypot":  func(x []float64) bool { return max(math.Abs(x[0]), math.Abs(x[1])) == math.MaxFloat64 },
	"Ilogb":  func(x []float64) bool { return math.IsNaN(x[0]) },
	"Remquo": func(x []float64) bool { return math.Abs(x[0]/x[1]) >= 8 },
}

// alike reports whether two results are the same special value, or both ordinary and close.
func alike(e ir.Elem, a, b uint64) bool {
	x, y := suite.Decode(e, a), suite.Decode(e, b)
	if a == b || e.Kind() != ir.KindFloat {
		return a == b
	}
	if x != x || y != y {
		return x != x && y != y
	}
	return x != 0 && y != 0 && math.Abs(x-y) <= 1e-4*min(math.Abs(x), math.Abs(y))+4*e.Width().Value(1)
}

// compare runs the cases on the CPU and in CUDA, and reports where they differ.
func compare(t *testing.T, vendor *CUDA, k suite.Kernel, cases []suite.Case, same func(e ir.Elem, a, b uint64) bool) {
	cases = append(cases, cases[:-len(cases)&(cudaPerThread(k)-1)]...)
	args := suite.Arguments(k.Params, cases)
	call, err := vendor.Bind(k, args, len(cases))
	if err == nil {
		err = errors.Join(call.Run(), call.Fetch())
	}
	if call.Close(); err != nil {
		t.Fatal(err)
	}
	ours, faults := k.Run(k.Vector, cases), 0
	inputs, outputs, listed := suite.Parts(k.Inputs()), suite.Parts(k.Outputs()), differences[k.Function.Name]
	for i, c := range cases {
		got, theirs := suite.Row(ours, i), suite.Row(args[:len(ours)], i)
		for j, e := range outputs {
			if same(e, got[j], theirs[j]) {
				continue
			}
			var x []float64
			for j, e := range inputs {
				x = append(x, suite.Decode(e, c[j]))
			}
			if (listed == nil || !listed(x)) && faults < 20 {
				faults++
				t.Errorf("%s%v = %s, but %s in CUDA", k.Name, x, suite.Describe(k.Outputs(), got), suite.Describe(k.Outputs(), theirs))
			}
		}
	}
}

func TestAgainstCUDA(t *testing.T) {
	infos, err := gpu.Devices()
	if _, missing := exec.LookPath("nvcc"); err != nil || missing != nil {
		t.Skip("needs an NVIDIA GPU and nvcc:", err, missing)
	}
	vendor, err := OpenCUDA(infos[0], suite.All())
	if err != nil {
		t.Fatal(err)
	}
	defer vendor.Close()
	for _, k := range slices.DeleteFunc(suite.All(), func(k suite.Kernel) bool { return !vendor.Has(k) }) {
		if k.Function.Name != "Convert" && k.T.Half() {
			continue // as CUDA only rounds its float32 result
		} else if k.Function.Name != "Convert" {
			compare(t, vendor, k, k.Grid(6000), alike)
			continue
		}
		cases := k.Every()
		if cases == nil {
			cases = slices.Concat(k.Grid(100), k.Hard(suite.Seeded(1), 1<<18))
		}
		compare(t, vendor, k, cases, func(e ir.Elem, a, b uint64) bool {
			return a == b || math.IsNaN(suite.Decode(e, a)) && math.IsNaN(suite.Decode(e, b))
		})
	}
}
