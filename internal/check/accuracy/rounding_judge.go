//go:build mpfr

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// A judge finds the right results of a correctly rounded function, and compares the kernels' with them.
// MPFR would take days for all inputs, so it decides only where one of two quicker ways cannot:
//
//   - The reference is the float64 kernel of the plain function, which has a method of its own and is within 1 ULP.
//     If no rounding boundary is within referenceMargin of its result, that rounds as the true value does.
//   - A run of inputs is a plateau if MPFR gives the same results at both its ends, in every mode: either the same
//     floats, or x and the same neighbours of x. That happens for tiny and huge arguments and outside the domain. There
//     f(x), or f(x) - x, is monotonic, so the results hold between the ends too.
type judge struct {
	verdict
	oracle    oracle
	kernels   []suite.Kernel // by mode
	reference suite.Kernel

	x, wideX, wideY suite.Slice
	got             [len(allModes)]suite.Slice
}

var allModes = [...]num.Rounding{num.ToNearestEven, num.ToZero, num.ToNegativeInf, num.ToPositiveInf}

// results are the encodings of one result in each mode.
type results [len(allModes)]uint32

const (
	referenceMargin = 32 // last places of a float64
	judgedAtOnce    = 1 << 10
)

func newJudge(f *defs.Function) *judge {
	plain := suite.Of(f.Plain)
	j := &judge{
		kernels:   suite.Of(f),
		reference: plain[slices.IndexFunc(plain, func(k suite.Kernel) bool { return k.T == ir.Float64 })],
		x:         suite.NewSlice(ir.Float32, judgedAtOnce),
		wideX:     suite.NewSlice(ir.Float64, judgedAtOnce),
		wideY:     suite.NewSlice(ir.Float64, judgedAtOnce),
	}
	j.oracle = newOracle(j.kernels[0])
	for mode := range j.got {
		j.got[mode] = suite.NewSlice(ir.Float32, judgedAtOnce)
	}
	return j
}

// run judges one run of inputs. Its first may be a zero, an infinity or the end of the domain, and so is no part of a plateau.
func (j *judge) run(run int) verdict {
	first := uint32(run * perRun)
	level, followsX, isPlateau := j.plateau(first+1, first+perRun-1)
	for offset := uint32(0); offset < perRun; offset += judgedAtOnce {
		j.compute(first + offset)
		switch {
		case !isPlateau:
			j.byReference()
		case offset == 0:
			j.expect(0, roundEachWay(j.exact(first)))
			j.byPlateau(1, level, followsX)
		default:
			j.byPlateau(0, level, followsX)
		}
	}
	return j.verdict
}

// compute runs the kernels on consecutive inputs.
func (j *judge) compute(first uint32) {
	x := suite.View[uint32](j.x)
	for i := range x {
		x[i] = first + uint32(i)
	}
	for mode, k := range j.kernels {
		k.Vector([]suite.Slice{j.got[mode], j.x})
	}
}

// plateau reports whether the inputs from first to last are one, and returns its results. If those follow x, they are relative to it.
func (j *judge) plateau(first, last uint32) (level results, followsX, ok bool) {
	atFirst, atLast := roundEachWay(j.exact(first)), roundEachWay(j.exact(last))
	if atFirst == atLast {
		return atFirst, false, true
	}
	level = atFirst.plus(-first)
	return level, true, level == atLast.plus(-last) && level[num.ToNearestEven] == 0
}

func (r results) plus(steps uint32) results {
	for mode := range r {
		r[mode] += steps
	}
	return r
}

// byPlateau judges the computed results from the given one on, which is the first or the second.
func (j *judge) byPlateau(from int, level results, followsX bool) {
	x := suite.View[uint32](j.x)
	want := func(i int) results {
		if followsX {
			return level.plus(x[i])
		}
		return level
	}
	// It is much quicker to see that the results are in line with the second, which then stands for them.
	if !slices.ContainsFunc(j.got[:], func(got suite.Slice) bool { return !j.inLine(got, followsX) }) {
		for _, i := range []int{0, 1, len(x) - 1}[from:] {
			j.expect(i, want(i))
		}
		return
	}
	for i := from; i < len(x); i++ {
		j.expect(i, want(i))
	}
}

// inLine reports whether all results but the first and the last are equal, or else all at one distance of at most 1 from x.
func (j *judge) inLine(got suite.Slice, followsX bool) bool {
	const size = 4
	inner, model := got.Bytes[size:len(got.Bytes)-size], got.Bytes[2*size:]
	if followsX {
		start := suite.View[uint32](got)[1] - suite.View[uint32](j.x)[0]
		if start > 2 {
			return false
		}
		model = j.x.Bytes[start*size:][:len(inner)]
	}
	return bytes.Equal(inner, model)
}

// byReference judges the computed results by the float64 kernel.
func (j *judge) byReference() {
	const (
		dropped   = 52 - 23 // bits that a normal float32 lacks
		half      = 1 << (dropped - 1)
		rebias    = (1023 - 127) << 23
		minNormal = 1 << 23
		maxFinite = 0xFF<<23 - 1
	)
	vecmath.Convert(suite.View[float64](j.wideX), suite.View[float32](j.x), num.ToNearestEven)
	j.reference.Vector([]suite.Slice{j.wideY, j.wideX})
	view := func(mode num.Rounding) *[judgedAtOnce]uint32 {
		return (*[judgedAtOnce]uint32)(suite.View[uint32](j.got[mode]))
	}
	nearest, toZero, down, up := view(num.ToNearestEven), view(num.ToZero), view(num.ToNegativeInf), view(num.ToPositiveInf)

	for i, y := range (*[judgedAtOnce]uint64)(suite.View[uint64](j.wideY)) {
		// This loop takes most of the time, so it passes the usual case by integer arithmetic alone.
		magnitude, negative := y<<1>>(dropped+1)-rebias, uint32(y>>63)
		inward := uint32(magnitude) | negative<<31
		differences := (nearest[i] ^ (inward + uint32(y/half%2))) | (toZero[i] ^ inward) | (down[i] ^ (inward + negative)) | (up[i] ^ (inward + 1 - negative))
		if differences != 0 || magnitude-minNormal >= maxFinite-minNormal || (y+referenceMargin)%half <= 2*referenceMargin {
			j.expect(i, j.rounded(suite.View[uint32](j.x)[i], y))
		}
	}
}

// rounded returns the results at x, given the encoding of the reference there.
func (j *judge) rounded(x uint32, reference uint64) (want results) {
	inner, outer := math.Float64frombits(reference-referenceMargin), math.Float64frombits(reference+referenceMargin)
	if !(math.Abs(inner) < math.Abs(outer)) { // the reference is zero, infinite or NaN
		return j.settle(x)
	}
	for _, mode := range allModes {
		bits := ir.BitsIn(format.Float32, inner, mode)
		if bits != ir.BitsIn(format.Float32, outer, mode) {
			return j.settle(x)
		}
		want[mode] = uint32(bits)
	}
	return want
}

func (j *judge) exact(x uint32) mpfr.Real {
	return j.oracle.exact.Eval(j.oracle.arguments(suite.Case{uint64(x)})...)[0]
}

func roundEachWay(y mpfr.Real) (want results) {
	for _, mode := range allModes {
		want[mode] = uint32(format.Float32.Bits(y.Round(format.Float32, mode)))
	}
	return want
}

// settle returns the results at x by MPFR, and notes how near a boundary they are.
func (j *judge) settle(x uint32) results {
	y := j.exact(x)
	j.settled++
	below, above := y.Round(format.Float32, num.ToNegativeInf), y.Round(format.Float32, num.ToPositiveInf)
	for i, boundary := range []float64{below, (below + above) / 2, above} {
		if gap := y.Sub(y.Const(boundary)); gap.Regular() && y.Regular() {
			j.nearMisses = append(j.nearMisses, nearMiss{x, gap.Exponent() - y.Exponent(), i == 1})
		}
	}
	return roundEachWay(y)
}

// expect compares the results for element i with the right ones.
func (j *judge) expect(i int, want results) {
	for _, mode := range allModes {
		if got := suite.View[uint32](j.got[mode])[i]; got != want[mode] {
			j.wrong++
			if j.example == nil {
				j.example = fmt.Errorf("%s(%x) = %x, want %x",
					j.kernels[mode].Name, suite.View[float32](j.x)[i], math.Float32frombits(got), math.Float32frombits(want[mode]))
			}
		}
	}
}

// A verdict is what a judge has found.
type verdict struct {
	wrong, settled int
	example        error // of a wrong result
	nearMisses     []nearMiss
}

// A nearMiss is an input whose result is close to a rounding boundary, but not on it.
type nearMiss struct {
	input    uint32
	exponent int  // of the distance, relative to the result
	midpoint bool // whether the boundary is one of ToNearestEven
}

func (m nearMiss) x() float32 { return math.Float32frombits(m.input) }

func (v *verdict) add(other verdict) {
	v.wrong, v.settled, v.example = v.wrong+other.wrong, v.settled+other.settled, cmp.Or(v.example, other.example)
	v.nearMisses = append(v.nearMisses, other.nearMisses...)
}

// hardest returns the nearest misses of each kind of boundary, the very nearest first.
func (v *verdict) hardest() (hardest []nearMiss) {
	const ofEachKind, near = 12, -40
	slices.SortStableFunc(v.nearMisses, func(a, b nearMiss) int { return cmp.Compare(a.exponent, b.exponent) })
	var midpoints, floats int
	for _, m := range v.nearMisses {
		count := &floats
		if m.midpoint {
			count = &midpoints
		}
		if *count++; *count <= ofEachKind && m.exponent < near {
			hardest = append(hardest, m)
		}
	}
	return hardest
}
