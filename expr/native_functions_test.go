package expr_test

import (
	"math"
	"slices"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/native"
)

// sample returns so many of the settings that suit, in a seeded order. A longer search takes more, and in the end all.
func sample(usual uint64, suits func(random.Setting) bool) (settings []random.Setting) {
	var all []random.Setting
	for _, k := range random.Kernels() {
		all = append(all, random.Settings(k)...)
	}
	for _, i := range suite.Seeded(0).Perm(len(all)) {
		if uint64(len(settings)) < programs.Seeds(usual) && suits(all[i]) {
			settings = append(settings, all[i])
		}
	}
	return settings
}

func TestFunctionsInNativeCode(t *testing.T) {
	// Packed rows, unrolled ones with and without an overlap, and segmented ones.
	lengths := []int{1, 2, 3, 5, 7, 11, 16, 21, 32, 64, 100, 530}
	settings := sample(100, func(random.Setting) bool { return true })
	eachTarget(t, func(t *testing.T) {
		for seed, s := range settings {
			t.Run(s.String(), func(t *testing.T) {
				f, columns := s.Formula(uint64(seed)), lengths[seed%len(lengths)]
				for i, inPlace := range []bool{false, true} {
					args, verify := guarded(t, f.Trial(random.Matrix{Rows: 1200/columns + 1 + i, Columns: columns})).Arguments(inPlace)
					runNative(t, f.Program, args...)
					check(t, verify())
				}
			})
		}
	})
}

// The second kernel of a function, for missing values, has the same bits whatever stands beside a NaN.
func TestFunctionsOfMissingValues(t *testing.T) {
	settings := sample(20, func(s random.Setting) bool {
		onRows := !s.IsElementwise() || slices.Contains(s.Sources, random.Rows) || slices.Contains(s.Sources, random.Columns)
		return !onRows && slices.Contains(s.Sources, random.Elements) && s.Has(ir.OpRare) && !cost.WorthFlattening(s.Kernel.Kernel)
	})
	eachTarget(t, func(t *testing.T) {
		tried, earned := 0, 0
		for seed, s := range settings {
			s.Missing = true
			t.Run(s.String(), func(t *testing.T) {
				if tried++; checkSecondKernels(t, s.Formula(uint64(seed))) {
					earned++
				}
			})
		}
		if earned < tried/2 {
			t.Errorf("only %d of %d formulas got a second kernel", earned, tried)
		}
	})
}

func TestRandomFormulasOfMissingValues(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		for seed := range programs.Seeds(5) {
			checkSecondKernels(t, random.New(6*seed+3)) // these have no rows, and many special inputs
		}
	})
}

// A costly function is in a kernel on rows if it has an operand for each row.
func TestSecondKernelsOnRows(t *testing.T) {
	power := MustCompile(func(f *Formula) {
		x := Input[float32](f, "x")
		f.Output("y", Sum(Pow(x, Mean(x))))
	})
	eachTarget(t, func(t *testing.T) {
		for _, columns := range []int{3, 40, 1200} { // packed, unrolled and segmented
			r, x, y := suite.Seeded(1), make([]float32, 12_000), make([]float32, 12_000/columns)
			for i := range x {
				x[i] = max(0, 2*r.Float32()-1)
			}
			x[len(x)/2] = float32(ir.NaN)
			call := runNative(t, power, Slice("x", x), Slice("y", y), RowLength(columns))
			want, before := slices.Clone(y), native.Compiled.Load()
			for range 4 * cost.SlowVectorsToCompile / (len(x) / 16) {
				check(t, call.Run(t.Context()))
			}
			if native.Compiled.Load() == before {
				t.Errorf("sparse rows of %d got no second kernel", columns)
			}
			if !slices.EqualFunc(y, want, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }) {
				t.Errorf("the second kernel changes rows of %d", columns)
			}
		}
	})
}

// checkSecondKernels runs a formula for long enough to earn them, checks it on other inputs, and reports whether it got any.
func checkSecondKernels(t *testing.T, f *random.Formula) bool {
	const elements, mostLanes = 4096, 16
	args, _ := f.Trial(random.Matrix{Rows: 1, Columns: elements}).Arguments(false)
	call, before := runNative(t, f.Program, args...), native.Compiled.Load()
	for range 1 + cost.SlowVectorsToCompile/(elements/mostLanes) {
		check(t, call.Run(t.Context()))
	}
	for more := range 4 { // each length draws other parameters
		args, verify := f.Trial(random.Matrix{Rows: 1, Columns: 1201 + more}).Arguments(more == 0)
		check(t, call.Set(args...))
		check(t, call.Run(t.Context()))
		check(t, verify())
	}
	return native.Compiled.Load() > before
}
