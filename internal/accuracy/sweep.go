//go:build mpfr

package main

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/suite"
	"github.com/devmath-go/devmath/num"
)

// sweepRuns is the number of runs of consecutive encodings that a sweep is cut into.
const sweepRuns = 1 << 12

// sweep compares one run of float32 inputs with the float64 kernel, whose own
// error is 2**-29 of a float32 ULP, and confirms the worst with MPFR.
func (o oracle) sweep(run int) []finding {
	const batch, perRun = 1 << 12, 1 << 32 / sweepRuns
	kernels := suite.Of(o.Function)
	wide := kernels[slices.IndexFunc(kernels, func(k suite.Kernel) bool { return k.T == ir.Float64 && k.Mode == o.Mode })]
	zeros := slices.Repeat([]suite.Case{{0}}, batch)
	narrowArgs, wideArgs := o.Arguments(zeros), wide.Arguments(zeros)
	x32, x64 := suite.View[float32](narrowArgs[len(o.Outputs())]), suite.View[float64](wideArgs[len(o.Outputs())])

	worst, worstULP := uint64(run*perRun), 0.0
	for first := run * perRun; first < (run+1)*perRun; first += batch {
		for i := range x32 {
			x32[i] = math.Float32frombits(uint32(first + i))
			x64[i] = float64(x32[i])
		}
		o.Vector(narrowArgs)
		wide.Vector(wideArgs)
		scale := 0.0
		if o.Function.ErrorScale != "" {
			scale = o.scale.Eval(o.arguments(suite.Case{uint64(first + batch/2)})...)[0].Float64()
		}
		for out := range o.Outputs() {
			if i, ulp := o.worstOf(narrowArgs[out], wideArgs[out], scale); ulp > worstULP {
				worst, worstULP = uint64(first+i), ulp
			}
		}
	}
	confirmed := o.check([]suite.Case{{worst}})
	if worstULP <= o.Function.MaxULP+1e-6 || len(confirmed) == 0 || confirmed[0].ulp > o.Function.MaxULP {
		return confirmed
	}
	// A false alarm: the result depends on the format here, so only MPFR can judge this run.
	cases := make([]suite.Case, perRun)
	for i := range cases {
		cases[i] = suite.Case{uint64(run*perRun + i)}
	}
	return worstFirst(o.check(cases))
}

// worstOf returns the element of got that is farthest from that of want, and its distance in ULP.
func (o oracle) worstOf(got, want suite.Slice, scale float64) (worst int, worstULP float64) {
	if got.Elem.Kind() != ir.KindFloat {
		for i := range got.Bytes {
			if got.Bytes[i] != want.Bytes[i] {
				return i / got.Elem.Size(), ir.Inf
			}
		}
		return 0, 0
	}
	const overflow, exponentMask = 0x1p128, 0x7FF << 52
	f, wants := o.Function, suite.View[float64](want)
	leastExponent := math.Float64bits(max(0x1p-126, scale)) & exponentMask
	for i, narrow := range suite.View[float32](got) {
		y, exact := float64(narrow), wants[i]
		ulp := 0.0
		switch {
		case exact != exact:
			if math.Float32bits(narrow) != uint32(ir.W32.Bits(exact)) && !(f.CarriesNaN && y != y) {
				ulp = ir.Inf
			}
		case f.MaxULP == 0:
			if math.Float32bits(narrow) != narrowed(exact, o.Mode) {
				ulp = ir.Inf
			}
		case y != y, scale == 0 && math.Signbit(y) != math.Signbit(exact), f.Limit != 0 && math.Abs(y) > f.Limit,
			f.KeepsExact && y != exact && float64(float32(exact)) == exact:
			ulp = ir.Inf
		default:
			if !(math.Abs(y) < overflow && math.Abs(exact) < overflow) {
				y, exact = max(-overflow, min(y, overflow)), max(-overflow, min(exact, overflow))
			}
			exponent := max(math.Float64bits(exact)&exponentMask, leastExponent)
			ulp = math.Abs(y-exact) * math.Float64frombits((2*1023+23)<<52-exponent)
		}
		if ulp > worstULP {
			worst, worstULP = i, ulp
		}
	}
	return worst, worstULP
}

// narrowed returns the bits of x as a float32.
func narrowed(x float64, mode num.Rounding) uint32 {
	nearest := float32(x)
	bits, excess := math.Float32bits(nearest), math.Abs(float64(nearest))-math.Abs(x)
	outward := mode == num.ToPositiveInf && x > 0 || mode == num.ToNegativeInf && x < 0
	switch {
	case outward && excess < 0:
		return bits + 1
	case !outward && mode != num.ToNearestEven && excess > 0:
		return bits - 1
	}
	return bits
}
