package peers

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/suite"
)

// differences holds, by function, the inputs on which docs/porting.md says that we differ from CUDA.
var differences = map[string]func(x []float64) bool{}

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

func TestSpecialValuesAgainstCUDA(t *testing.T) {
	infos, err := gpu.Devices()
	if err != nil {
		t.Skip("needs an NVIDIA GPU and nvcc:", err)
	}
	vendor, err := OpenCUDA(infos[0], suite.All())
	if err != nil {
		t.Skip("needs an NVIDIA GPU and nvcc:", err)
	}
	defer vendor.Close()
	for _, k := range slices.DeleteFunc(suite.All(), func(k suite.Kernel) bool { return !vendor.Has(k) }) {
		cases := k.Grid(6000)
		cases = append(cases, cases[:-len(cases)&(cudaPerThread-1)]...)
		args := k.Arguments(cases)
		call, err := vendor.Bind(k, args, len(cases))
		if err == nil {
			err = errors.Join(call.Run(), call.Fetch())
		}
		if call.Close(); err != nil {
			t.Fatal(err)
		}
		ours, faults := k.Run(k.Vector, cases), 0
		for i, c := range cases {
			var x []float64
			for j, e := range suite.Parts(k.Inputs()) {
				x = append(x, suite.Decode(e, c[j]))
			}
			got, theirs := suite.Row(ours, i), suite.Row(args[:len(ours)], i)
			for j, e := range suite.Parts(k.Outputs()) {
				if listed := differences[k.Function.Name]; !alike(e, got[j], theirs[j]) && (listed == nil || !listed(x)) && faults < 6 {
					faults++
					t.Errorf("%s%v = %s, but %s in CUDA", k.Name, x, suite.Describe(k.Outputs(), got), suite.Describe(k.Outputs(), theirs))
				}
			}
		}
	}
}
