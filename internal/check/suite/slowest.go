package suite

import (
	"bytes"
	"cmp"
	"slices"
	"time"
)

// Slowest searches for the inputs on which the kernel takes longest. It times special values and hard cases
// one at a time. Then it tries the slowest side by side, as a vector takes each rare path that any lane needs.
func (k Kernel) Slowest() []Case {
	const sideBySide, kept = 4, 64
	r := Seeded(13)
	singles := slices.Collect(slices.Chunk(slices.Concat(k.Grid(330), k.Hard(r, 300)), 1))
	singles = k.slowestFirst(singles, 2)[:kept]

	candidates := slices.Clone(singles)
	for range kept {
		var mixed []Case
		for range sideBySide {
			mixed = append(mixed, singles[r.IntN(kept)][0])
		}
		candidates = append(candidates, mixed)
	}
	return k.slowestFirst(candidates, 5)[0]
}

func (k Kernel) slowestFirst(candidates [][]Case, tries int) (sorted [][]Case) {
	const elements = 64
	type timed struct {
		cases []Case
		time  time.Duration
	}
	var all []timed
	for _, cases := range candidates {
		all = append(all, timed{cases, k.leastTime(k.Repeated(cases, elements), tries)})
	}
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(b.time, a.time) })
	for _, t := range all {
		sorted = append(sorted, t.cases)
	}
	return sorted
}

// Repeated returns the arguments of a call on n elements that repeat the cases. All share the first scalar.
func (k Kernel) Repeated(cases []Case, n int) []Slice {
	args := Arguments(k.Params, cases)
	for i, p := range k.Params {
		if p.Scalar {
			args[i] = args[i].Cut(0, 1)
		} else {
			args[i].Bytes = bytes.Repeat(args[i].Bytes, n/len(cases))
		}
	}
	return args
}

// leastTime returns the least of a few times for a call.
func (k Kernel) leastTime(args []Slice, tries int) time.Duration {
	least := time.Hour
	for range tries {
		start := time.Now()
		k.Vector(args)
		least = min(least, time.Since(start))
	}
	return least
}
