package suite

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/vecmath"
)

// HasTrend reports whether the kernel is for float32 or float64, and its function is declared monotonic.
func (k Kernel) HasTrend() bool {
	return k.Function.Monotonic != defs.Trend{} && (k.T == ir.Float32 || k.T == ir.Float64)
}

// Reversals tries the steps from each of count consecutive encodings to the next, and returns
// the encodings from which the kernel moves against its trend. They must all have one sign.
func (k Kernel) Reversals(first uint64, count int) []uint64 {
	if k.T == ir.Float32 {
		return reversals[float32](k, uint32(first), count)
	}
	return reversals[float64](k, first, count)
}

func reversals[T float32 | float64, Encoding uint32 | uint64](k Kernel, first Encoding, count int) (found []uint64) {
	// Encodings grow with the magnitude, so the negative ones run through x backwards.
	direction := k.Function.Monotonic.Positive
	if uint64(first)&k.T.Width().SignBit() != 0 {
		direction = -k.Function.Monotonic.Negative
	}
	if direction == 0 {
		return nil
	}
	batch := min(count, 1<<11)
	x, y, greater := NewSlice(k.T, batch+1), NewSlice(k.T, batch+1), NewSlice(k.T, batch)
	low, high := y.Cut(0, batch), y.Cut(1, batch+1)
	if direction < 0 {
		low, high = high, low
	}
	args, encodings := []Slice{y, x}, View[Encoding](x)
	for done := 0; done < count; done += batch {
		start := first + Encoding(done)
		for i := range encodings {
			encodings[i] = start + Encoding(i)
		}
		k.Vector(args)
		// Two vector passes clear nearly every batch.
		vecmath.Fmax(View[T](greater), View[T](low), View[T](high))
		if bytes.Equal(greater.Bytes, high.Bytes) {
			continue
		}
		for i := range min(batch, count-done) {
			if View[T](low)[i] > View[T](high)[i] {
				found = append(found, uint64(encodings[i]))
			}
		}
	}
	return found
}

// SearchReversals is for kernels with too many inputs to try. It draws n hard inputs, finds
// a seam between each and the next larger, and tries the steps around all those points.
func (k Kernel) SearchReversals(r *rand.Rand, n int) (found []uint64) {
	const reach = 1 << 10
	w := k.T.Width()
	var points []uint64
	for _, c := range slices.Concat(k.Hard(r, n/2), k.Cases(Typical, r, n/2)) {
		if v := w.Value(c[0]); v == v {
			points = append(points, c[0])
		}
	}
	slices.Sort(points)
	for i, point := range points[1:] {
		if seam, ok := k.seamBetween(points[i], point, reach); ok {
			points = append(points, seam)
		}
	}
	for _, point := range points {
		sign, magnitude := point&w.SignBit(), point&^w.SignBit()
		found = append(found, k.Reversals(sign|(max(magnitude, reach)-reach), 2*reach)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// seamBetween bisects for an encoding that is within reach of a change of [ir.Kernel.Route].
func (k Kernel) seamBetween(lo, hi, reach uint64) (seam uint64, ok bool) {
	route := k.Route(Case{lo})
	if (lo^hi)&k.T.Width().SignBit() != 0 || k.Route(Case{hi}) == route {
		return 0, false
	}
	for hi-lo > reach/2 {
		if middle := lo + (hi-lo)/2; k.Route(Case{middle}) == route {
			lo = middle
		} else {
			hi = middle
		}
	}
	return lo, true
}
