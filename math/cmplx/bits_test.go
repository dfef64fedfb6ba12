package cmplx_test

import (
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/race"
	"github.com/devmath-go/devmath/math"
	"github.com/devmath-go/devmath/math/cmplx"
	"github.com/devmath-go/devmath/vecmath"
)

// inputs returns the first argument of each case in the digest of a function.
func inputs(t *testing.T, name string) []complex128 {
	kernels, err := suite.Matching(name)
	for _, k := range kernels {
		if k.T == ir.Complex128 {
			return suite.View[complex128](suite.Arguments(k.Params, k.DigestCases())[1])
		}
	}
	t.Fatalf("no function %s (%v)", name, err)
	return nil
}

func same(a, b complex128) bool {
	part := func(a, b float64) bool {
		return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
	}
	return part(real(a), real(b)) && part(imag(a), imag(b))
}

func TestBitsOfVecmath(t *testing.T) {
	// Where these three give a NaN, Go has its own rules for the other part, which its tests check.
	ownRules := map[string]bool{"CTan": true, "CTanh": true, "CAcos": true}
	for name, f := range map[string]struct {
		scalar func(complex128) complex128
		vector func(dst, x []complex128)
	}{
		"CSqrt": {cmplx.Sqrt, vecmath.CSqrt[complex128]}, "Conj": {cmplx.Conj, vecmath.Conj[complex128]},
		"CExp": {cmplx.Exp, vecmath.CExp[complex128]}, "CLog": {cmplx.Log, vecmath.CLog[complex128]},
		"CSin": {cmplx.Sin, vecmath.CSin[complex128]}, "CAsin": {cmplx.Asin, vecmath.CAsin[complex128]},
		"CCos": {cmplx.Cos, vecmath.CCos[complex128]}, "CAcos": {cmplx.Acos, vecmath.CAcos[complex128]},
		"CTan": {cmplx.Tan, vecmath.CTan[complex128]}, "CAtan": {cmplx.Atan, vecmath.CAtan[complex128]},
		"CSinh": {cmplx.Sinh, vecmath.CSinh[complex128]}, "CAsinh": {cmplx.Asinh, vecmath.CAsinh[complex128]},
		"CCosh": {cmplx.Cosh, vecmath.CCosh[complex128]}, "CAcosh": {cmplx.Acosh, vecmath.CAcosh[complex128]},
		"CTanh": {cmplx.Tanh, vecmath.CTanh[complex128]}, "CAtanh": {cmplx.Atanh, vecmath.CAtanh[complex128]},
		"CPow": {
			func(x complex128) complex128 { return cmplx.Pow(x, cmplx.Conj(x)) },
			func(dst, x []complex128) { vecmath.Conj(dst, x); vecmath.CPow(dst, x, dst) },
		},
	} {
		x := inputs(t, name)
		results := make([]complex128, len(x))
		f.vector(results, x)
		for i, want := range results {
			if ownRules[name] && (math.IsNaN(real(want)) || math.IsNaN(imag(want))) {
				continue
			}
			if got := f.scalar(x[i]); !same(got, want) {
				t.Errorf("%s%v = %v, want %v", name, x[i], got, want)
				break
			}
		}
	}
}

func TestPolarHasBitsOfVecmath(t *testing.T) {
	x := inputs(t, "CAbs")
	abs, arg := make([]float64, len(x)), make([]float64, len(x))
	vecmath.CAbs(abs, x)
	vecmath.CArg(arg, x)
	for i, z := range x {
		if got, want := complex(cmplx.Polar(z)), complex(abs[i], arg[i]); !same(got, want) {
			t.Fatalf("Polar%v = %v, want %v", z, got, want)
		}
	}
}

// These functions are not in vecmath, so no other digest covers them.
func TestDigests(t *testing.T) {
	r := suite.Seeded(1)
	part := func() float64 { return math.Ldexp(float64(r.Int64()-1<<62), -55-r.IntN(30)) }
	x := make([]complex128, 4000)
	for i := range x {
		x[i] = complex(part(), part())
	}
	for want, f := range map[string]func(complex128) complex128{
		"bed0a39d5ebc": cmplx.Cot,
		"bf34c54073d3": cmplx.Log10,
		"4bd38134bd11": func(z complex128) complex128 { return cmplx.Rect(real(z), imag(z)) },
	} {
		results := suite.NewSlice(ir.Complex128, len(x))
		for i, z := range x {
			suite.View[complex128](results)[i] = f(z)
		}
		if got := suite.Digest([]suite.Slice{results}); got != want {
			t.Errorf("digest %s, want %s", got, want)
		}
	}
}

func TestNoAllocation(t *testing.T) {
	if race.Enabled {
		t.Skip("what the race detector is shown moves to the heap")
	}
	functions := []func(complex128) complex128{
		cmplx.Sqrt, cmplx.Conj, cmplx.Exp, cmplx.Log, cmplx.Log10, cmplx.Cot,
		cmplx.Sin, cmplx.Cos, cmplx.Tan, cmplx.Asin, cmplx.Acos, cmplx.Atan,
		cmplx.Sinh, cmplx.Cosh, cmplx.Tanh, cmplx.Asinh, cmplx.Acosh, cmplx.Atanh,
		func(z complex128) complex128 { return cmplx.Pow(z, z) },
		func(z complex128) complex128 { return cmplx.Rect(cmplx.Polar(z)) },
	}
	for _, z := range []complex128{0, 0.5 - 3i, 1e300 + 1e300i, cmplx.Inf(), cmplx.NaN()} {
		for i, f := range functions {
			if allocations := testing.AllocsPerRun(3, func() { f(z) }); allocations > 0 {
				t.Errorf("function %d of %v: %v allocations", i, z, allocations)
			}
		}
	}
}
