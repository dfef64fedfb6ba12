//go:build mpfr

package main

import (
	"math"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// sweepConversion checks a run of 32-bit sources, which a float64 holds exactly.
func (o oracle) sweepConversion(run int) []finding {
	size := 8 * o.T.Size()
	lo, end := -ir.Pow2(size-1), ir.Pow2(size-1)
	if o.T.Unsigned() {
		lo, end = 0, 2*end
	}
	kind, f := o.T.Kind(), o.T.Format()
	value := map[ir.Elem]func(uint32) float64{
		ir.Float32: func(word uint32) float64 { return float64(math.Float32frombits(word)) },
		ir.Int32:   func(word uint32) float64 { return float64(int32(word)) },
		ir.Uint32:  func(word uint32) float64 { return float64(word) },
	}[o.I]
	round := []func(float64) float64{math.RoundToEven, math.Trunc, math.Floor, math.Ceil}[o.Mode]
	for word, got := range o.changes(run) {
		v := value(word)
		var want uint64
		if kind == ir.KindInt {
			v = round(v)
		}
		switch {
		case kind == ir.KindFloat:
			want = ir.BitsIn(f, v, o.Mode)
		case v != v:
			want = 1 << 63
		case v >= end:
			want = uint64(end/2)*2 - 1
		case v < 0:
			want = uint64(int64(max(v, lo)))
		default:
			want = uint64(v)
		}
		if want&(1<<size-1) != got {
			return []finding{{suite.Case{uint64(word)}, ir.Inf}}
		}
	}
	return nil
}
