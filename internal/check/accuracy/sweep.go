//go:build mpfr

package main

import (
	"bytes"
	"iter"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// sweepRuns is the number of runs of consecutive encodings that a sweep is cut into.
const (
	sweepRuns = 1 << 12
	perRun    = 1 << 32 / sweepRuns
)

// sweep compares one run of float32 inputs with the float64 kernel, whose own
// error is 2**-29 of a float32 ULP, and confirms the worst with MPFR.
func (o oracle) sweep(run int) []finding {
	const batch = 1 << 11
	kernels := suite.Of(o.Function)
	wide := kernels[slices.IndexFunc(kernels, func(k suite.Kernel) bool { return k.T == ir.Float64 && k.Mode == o.Mode })]
	zeros := slices.Repeat([]suite.Case{{0}}, batch)
	narrowArgs, wideArgs := suite.Arguments(o.Params, zeros), suite.Arguments(wide.Params, zeros)
	x32, x64 := suite.View[float32](narrowArgs[len(o.Outputs())]), suite.View[float64](wideArgs[len(o.Outputs())])

	worst, worstULP, widened := uint64(run*perRun), 0.0, make([]float64, batch)
	for first := run * perRun; first < (run+1)*perRun; first += batch {
		for i := range x32 {
			x32[i] = math.Float32frombits(uint32(first + i))
		}
		vecmath.Convert(x64, x32, num.ToNearestEven)
		o.Vector(narrowArgs)
		wide.Vector(wideArgs)
		scale := 0.0
		if o.Function.ErrorScaleOf(o.T) != "" {
			scale = o.scale.Eval(o.arguments(suite.Case{uint64(first + batch/2)})...)[0].Float64()
		}
		for out := range o.Outputs() {
			if i, ulp := o.worstOf(narrowArgs[out], wideArgs[out], widened, scale, worstULP); ulp > worstULP {
				worst, worstULP = uint64(first+i), ulp
			}
		}
	}
	confirmed := o.check([]suite.Case{{worst}})
	if worstULP <= o.MaxULP+1e-6 || len(confirmed) == 0 || confirmed[0].ulp > o.MaxULP {
		return confirmed
	}
	// A false alarm: the result depends on the format here, so only MPFR can judge this run.
	var cases []suite.Case
	for input := range o.changes(run) {
		cases = append(cases, suite.Case{uint64(input)})
	}
	return worstFirst(o.check(cases))
}

// changes yields the inputs of a run that decide whether a monotonic function is right, with its first
// output for each: the ends of every stretch of equal results, and the NaN that follows an infinity.
func (o oracle) changes(run int) iter.Seq2[uint32, uint64] {
	return func(yield func(uint32, uint64) bool) {
		const batch = 1 << 12
		args := suite.Arguments(o.Params, slices.Repeat([]suite.Case{{0}}, batch))
		x, out, size := suite.View[uint32](args[len(args)-1]), args[0].Bytes, args[0].Elem.Size()
		results := make([]uint64, batch)
		for first := run * perRun; first < (run+1)*perRun; first += batch {
			for i := range x {
				x[i] = uint32(first + i)
			}
			o.Vector(args)
			count := batch
			if bytes.Equal(out[size:], out[:len(out)-size]) {
				x[2], count = x[batch-1], 3
			}
			args[0].ReadBits(results[:count])
			for i, r := range results[:count] {
				if (i <= 1 || i == count-1 || results[i-1] != r || results[i+1] != r) && !yield(x[i], r) {
					return
				}
			}
		}
	}
}

// worstOf returns the element of got that is farthest from that of want, and its distance in ULP,
// if that is more than worstULP.
func (o oracle) worstOf(got, want suite.Slice, widened []float64, scale, worstULP float64) (worst int, ulp float64) {
	if got.Elem.Kind() != ir.KindFloat {
		if bytes.Equal(got.Bytes, want.Bytes) {
			return 0, 0
		}
		for i := range got.Bytes {
			if got.Bytes[i] != want.Bytes[i] {
				return i / got.Elem.Size(), ir.Inf
			}
		}
	}
	const overflow, exponentMask = 0x1p128, 0x7FF << 52
	f, wants := o.Function, suite.View[float64](want)
	leastExponent := math.Float64bits(max(0x1p-126, scale)) & exponentMask
	vecmath.Convert(widened, suite.View[float32](got), num.ToNearestEven)
	// Within a binade, encodings are apart by the error. Under a half it breaks no rule.
	harmless, canonical := uint64(min(worstULP, 0.5)*0x1p29), uint32(ir.W32.Bits(ir.NaN))
	for i, narrow := range suite.View[float32](got) {
		y, exact := widened[i], wants[i]
		a, b := math.Float64bits(y), math.Float64bits(exact)
		if (a^b)>>52 == 0 && a-b+harmless <= 2*harmless && (y == y || math.Float32bits(narrow) == canonical) {
			continue
		}
		ulp := 0.0
		switch {
		case exact != exact:
			if math.Float32bits(narrow) != canonical && !(f.CarriesNaN && y != y) {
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
