package suite

import (
	"testing"
	"time"

	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// BenchmarkSlowestInputs gives each kernel's time for one element on the slowest inputs found, and that
// time over the estimate by which pieces of work are sized. With -benchtime 1x it takes about a minute.
func BenchmarkSlowestInputs(b *testing.B) {
	for _, level := range isa.Available() {
		for _, k := range Elementwise() {
			b.Run(level.String()+"/"+k.Name, func(b *testing.B) {
				On(level, func() {
					const n = 512
					args := k.Repeated(k.Slowest(), n)
					least := time.Hour
					for b.Loop() {
						least = min(least, k.leastTime(args, 9))
					}
					estimate := cost.WorstOf(k.Kernel).Vector
					if level == isa.Generic {
						estimate = cost.WorstOf(k.Kernel).Portable
					}
					b.ReportMetric(float64(least)/n, "ns/op")
					b.ReportMetric(float64(least)/n/estimate, "of-estimate")
				})
			})
		}
	}
}
