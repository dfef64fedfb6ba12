package gpu

import (
	"testing"
	"time"

	"github.com/devmath-go/devmath/internal/ir/cost"
)

// The runs are simulated: no clock is read.
func TestChoiceFollowsCosts(t *testing.T) {
	const n, runs = 1 << 20, 5000
	h := &history{}
	for _, times := range []map[Side]time.Duration{
		{CPU: time.Millisecond, GPU: 200 * time.Microsecond},
		{CPU: time.Millisecond, GPU: 3 * time.Millisecond},
		{CPU: time.Millisecond, GPU: 700 * time.Microsecond},
	} {
		var total time.Duration
		for range runs {
			side := h.choose(n).Side
			h.record(side, n, times[side])
			total += times[side]
		}
		if best := runs * min(times[CPU], times[GPU]); total > best*115/100 {
			t.Errorf("with %v the runs take %v, and at best %v", times, total, best)
		}
	}
}

func TestCompilingMustBeEarned(t *testing.T) {
	for took, want := range map[time.Duration]Reason{cost.GPULaunch / 2: TooSmall, cost.GPUCompile / 50: TooRare, cost.GPUCompile: Measuring} {
		h := &history{}
		for range 10 {
			h.record(CPU, 1000, took)
		}
		if got := h.choose(1000); got.Reason != want || (got.Side == GPU) != (want == Measuring) {
			t.Errorf("after runs of %v: %v", took, got)
		}
	}
}
