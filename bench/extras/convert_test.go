// Package extras holds what needs libraries that devmath itself does not: the chart, and benchmarks beside other Go modules.
package extras

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f16"
	"github.com/x448/float16"

	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

const n = 2048

type converter struct {
	name   string
	narrow func(dst []uint16, x []float32)
	widen  func(dst []float32, x []uint16)
}

var converters = []converter{
	{
		"devmath",
		func(dst []uint16, x []float32) { vecmath.Convert(num.Float16Slice(dst), x, num.ToNearestEven) },
		func(dst []float32, x []uint16) { vecmath.Convert(dst, num.Float16Slice(x), num.ToNearestEven) },
	},
	{"tphakala-simd", f16.FromFloat32Slice, f16.ToFloat32Slice},
	{
		"x448-float16",
		func(dst []uint16, x []float32) {
			for i, v := range x {
				dst[i] = float16.Fromfloat32(v).Bits()
			}
		},
		func(dst []float32, x []uint16) {
			for i, v := range x {
				dst[i] = float16.Frombits(v).Float32()
			}
		},
	},
}

func inputs() []float32 {
	r, x := rand.New(rand.NewPCG(1, 0)), make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64())
	}
	return x
}

func TestConvertersAgree(t *testing.T) {
	var want []float32
	for _, c := range converters {
		x, half := inputs(), make([]uint16, n)
		c.narrow(half, x)
		if c.widen(x, half); want == nil {
			want = x
		} else if !slices.Equal(x, want) {
			t.Errorf("%s differs", c.name)
		}
	}
}

func BenchmarkFloat16(b *testing.B) {
	x, half := inputs(), make([]uint16, n)
	timed := func(name string, call func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/elem")
		})
	}
	for _, c := range converters {
		timed("narrow/"+c.name, func() { c.narrow(half, x) })
		timed("widen/"+c.name, func() { c.widen(x, half) })
	}
}
