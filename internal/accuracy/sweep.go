//go:build mpfr

package main

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/format"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/suite"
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
	if worstULP <= o.MaxULP+1e-6 || len(confirmed) == 0 || confirmed[0].ulp > o.MaxULP {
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
			if y != exact && uint64(math.Float32bits(narrow)) != ir.BitsIn(format.Float32, exact, o.Mode) || math.Signbit(y) != math.Signbit(exact) {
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

// sweepConversion checks a run of 32-bit sources, which a float64 holds exactly. Conversion is
// monotonic, so among equal results in a row only the first and the last need checking.
func (o oracle) sweepConversion(run int) []finding {
	const perRun = 1 << 32 / sweepRuns
	args := []suite.Slice{suite.NewSlice(o.T, perRun), suite.NewSlice(o.I, perRun)}
	for i, x := 0, suite.View[uint32](args[1]); i < perRun; i++ {
		x[i] = uint32(run*perRun + i)
	}
	o.Vector(args)
	size := 8 * o.T.Size()
	lo, end := -ir.Pow2(size-1), ir.Pow2(size-1)
	if o.T.Unsigned() {
		lo, end = 0, 2*end
	}
	kind, f, source := o.T.Kind(), o.T.Format(), o.I
	round := []func(float64) float64{math.RoundToEven, math.Trunc, math.Floor, math.Ceil}[o.Mode]
	got := suite.Bits(args[0])
	for i, bits := range got {
		if 1 < i && i < perRun-1 && got[i-1] == bits && got[i+1] == bits {
			continue
		}
		word := uint32(run*perRun + i)
		v := float64(math.Float32frombits(word))
		if source != ir.Float32 {
			v = float64(int64(source.Extend(uint64(word))))
		}
		var want uint64
		switch whole := round(v); {
		case kind == ir.KindFloat:
			want = ir.BitsIn(f, v, o.Mode)
		case v != v:
			want = 1 << 63
		case whole >= end:
			want = uint64(end/2)*2 - 1
		case whole < 0:
			want = uint64(int64(max(whole, lo)))
		default:
			want = uint64(whole)
		}
		if want&(1<<size-1) != bits {
			return []finding{{suite.Case{uint64(word)}, ir.Inf}}
		}
	}
	return nil
}
