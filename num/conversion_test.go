package num_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// The conversions are written out for speed. They must give the bits of the general code in package format.
func TestConversionsFollowTheirFormats(t *testing.T) {
	followsFormat(t, format.Float16, num.Float16FromBits, num.NewFloat16[float32], num.NewFloat16[float64])
	followsFormat(t, format.BFloat16, num.BFloat16FromBits, num.NewBFloat16[float32], num.NewBFloat16[float64])
	followsFormat(t, format.Float8E4M3, num.Float8E4M3FromBits, num.NewFloat8E4M3[float32], num.NewFloat8E4M3[float64])
	followsFormat(t, format.Float8E5M2, num.Float8E5M2FromBits, num.NewFloat8E5M2[float32], num.NewFloat8E5M2[float64])
}

type narrow interface {
	comparable
	Float32() float32
	Float64() float64
}

// followsFormat widens every value, and narrows it, the tie above it and their neighbours.
func followsFormat[U uint8 | uint16, N narrow](t *testing.T, f format.Format, fromBits func(U) N, from32 func(float32) N, from64 func(float64) N) {
	narrows := func(v float64) {
		for _, step := range []int{-1, 0, 1} {
			double := math.Float64frombits(math.Float64bits(v) + uint64(step))
			single := math.Float32frombits(math.Float32bits(float32(v)) + uint32(step))
			if got, want := from64(double), fromBits(U(f.Bits(f.Saturate(double)))); got != want {
				t.Fatalf("%T: the float64 %x gives %v, want %v", got, double, got, want)
			}
			if got, want := from32(single), fromBits(U(f.Bits(f.Saturate(float64(single))))); got != want {
				t.Fatalf("%T: the float32 %x gives %v, want %v", got, single, got, want)
			}
		}
	}
	for bits := range uint64(1) << f.Size {
		x, v := fromBits(U(bits)), f.Value(bits)
		if math.Float64bits(x.Float64()) != math.Float64bits(v) || math.Float32bits(x.Float32()) != math.Float32bits(float32(v)) {
			t.Fatalf("%T: %#x gives %x and %x, want %x", x, bits, x.Float32(), x.Float64(), v)
		}
		narrows(v)
		narrows((v + f.Value(bits+1)) / 2)
		narrows(v + (v-f.Value(bits-1))/2) // also above the largest
	}
	for exponent := -1074; exponent <= 1023; exponent++ {
		narrows(math.Ldexp(1, exponent))
		narrows(math.Ldexp(-1.5, exponent))
	}
}

func BenchmarkConversions(b *testing.B) {
	const n = 2048
	x, r := new([n]float32), rand.New(rand.NewPCG(1, 0))
	for i := range x {
		x[i] = float32(r.NormFloat64())
	}
	timed := func(name string, convert func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				convert()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/elem")
		})
	}
	halves, brains := new([n]num.Float16), new([n]num.BFloat16)
	timed("NewFloat16", func() {
		for i := range n {
			halves[i] = num.NewFloat16(x[i])
		}
	})
	timed("NewBFloat16", func() {
		for i := range n {
			brains[i] = num.NewBFloat16(x[i])
		}
	})
	timed("Float16.Float32", func() {
		for i := range n {
			x[i] = halves[i].Float32()
		}
	})
	for i := range halves {
		halves[i] = num.NewFloat16(x[i] * num.SmallestNormalFloat16)
	}
	timed("Float16.Float32, mostly subnormal", func() {
		for i := range n {
			x[i] = halves[i].Float32()
		}
	})
	timed("BFloat16.Float32", func() {
		for i := range n {
			x[i] = brains[i].Float32()
		}
	})
}
