package suite

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// repeated returns the arguments of a call on n elements that repeat the cases. All share the first scalar.
func repeated(k Kernel, cases []Case, n int) []Slice {
	args := Arguments(k.Params, slices.Repeat(cases, n/len(cases)))
	for i := len(k.Slices()); i < len(args); i++ {
		args[i] = args[i].Cut(0, 1)
	}
	return args
}

// leastTime returns the least of a few times for a call.
func leastTime(k Kernel, args []Slice, tries int) time.Duration {
	least := time.Hour
	for range tries {
		start := time.Now()
		k.Vector(args)
		least = min(least, time.Since(start))
	}
	return least
}

// slowestCases searches for the inputs on which the kernel takes longest. It times special values and hard
// cases one at a time. Then it tries the slowest side by side, as a vector takes each rare path that any lane needs.
func slowestCases(k Kernel) []Case {
	const short, side = 64, 4
	type timed struct {
		cases []Case
		time  time.Duration
	}
	slowest := func(candidates [][]Case, keep, tries int) (kept [][]Case) {
		var all []timed
		for _, cases := range candidates {
			all = append(all, timed{cases, leastTime(k, repeated(k, cases, short), tries)})
		}
		slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(b.time, a.time) })
		for _, t := range all[:min(keep, len(all))] {
			kept = append(kept, t.cases)
		}
		return kept
	}
	r := Seeded(13)
	singles := slowest(slices.Collect(slices.Chunk(slices.Concat(k.Grid(330), k.Hard(r, 300)), 1)), 64, 2)
	candidates := slices.Clone(singles)
	for range 64 {
		var mixed []Case
		for range side {
			mixed = append(mixed, singles[r.IntN(len(singles))][0])
		}
		candidates = append(candidates, mixed)
	}
	return slowest(candidates, 1, 5)[0]
}

// BenchmarkSlowestInputs gives each kernel's time for one element on the slowest inputs found, and that
// time over the estimate by which pieces of work are sized. With -benchtime 1x it takes about a minute.
func BenchmarkSlowestInputs(b *testing.B) {
	for _, level := range isa.Available() {
		for _, k := range Elementwise() {
			b.Run(level.String()+"/"+k.Name, func(b *testing.B) {
				On(level, func() {
					const n = 512
					args := repeated(k, slowestCases(k), n)
					least := time.Hour
					for b.Loop() {
						least = min(least, leastTime(k, args, 9))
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
