package gpu

import (
	"maps"
	"math/bits"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// notWorthTiming is the estimate of the CPU's time below which a run stays there, unmeasured.
const notWorthTiming = cost.GPULaunch / 4

// A workload is the runs that should take about the same time for each element.
type workload struct {
	program                   weak.Pointer[formula.Program]
	elements, columns, pinned int // as sizeClass gives them
	cores                     int
}

// sizeClass rounds down to two significant bits, so that similar sizes share a history.
func sizeClass(n int) int {
	dropped := max(bits.Len(uint(n))-2, 0)
	return n >> dropped << dropped
}

// costs holds the history of each workload.
type costs struct {
	mutex     sync.Mutex
	histories map[workload]*history
	sweepAt   int // the size at which those of collected programs are next dropped
}

func (c *costs) of(b *formula.Binding, pinnedBytes int) *history {
	key := workload{weak.Make(b.Program), sizeClass(b.Rows * b.Columns), sizeClass(b.Columns), sizeClass(pinnedBytes), b.Cores}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.histories == nil {
		c.histories = map[workload]*history{}
	}
	if len(c.histories) > c.sweepAt {
		maps.DeleteFunc(c.histories, func(w workload, _ *history) bool { return w.program.Value() == nil })
		c.sweepAt = 2*len(c.histories) + 64
	}
	if c.histories[key] == nil {
		c.histories[key] = &history{}
	}
	return c.histories[key]
}

// samples is how many recent runs a side is judged by. The best counts, as a first one is always slow.
const samples = 3

// A history is how long the recent runs of a workload took on each side.
type history struct {
	mutex sync.Mutex
	sides [GPU + 1]struct {
		recent [samples]float64 // nanoseconds an element
		runs   int
		idle   time.Duration // what the other side has taken since this one ran
	}
}

// expected returns the time for n elements, or zero if the side has not run.
func (h *history) expected(s Side, n int) time.Duration {
	side := &h.sides[s]
	if side.runs == 0 {
		return 0
	}
	return time.Duration(slices.Min(side.recent[:min(side.runs, samples)]) * float64(n))
}

// choose measures the CPU first, and the GPU once the CPU has taken as long as compiling would.
// From then on it takes the faster side, and now and then the slower, in case the load on either has changed.
func (h *history) choose(n int) Choice {
	const patience = 50 // how many times its own cost the slower side waits for another try
	h.mutex.Lock()
	defer h.mutex.Unlock()
	c := Choice{OnCPU: h.expected(CPU, n), OnGPU: h.expected(GPU, n)}
	faster, slower := CPU, GPU
	if c.OnGPU < c.OnCPU {
		faster, slower = GPU, CPU
	}
	switch gpu := &h.sides[GPU]; {
	case h.sides[CPU].runs < samples:
		c.Side, c.Reason = CPU, Measuring
	case c.OnCPU < cost.GPULaunch:
		c.Side, c.Reason = CPU, TooSmall
	case gpu.runs == 0 && gpu.idle < cost.GPUCompile:
		c.Side, c.Reason = CPU, TooRare
	case gpu.runs < samples:
		c.Side, c.Reason = GPU, Measuring
	case h.sides[slower].idle > patience*max(c.OnCPU, c.OnGPU):
		c.Side, c.Reason = slower, Measuring
	default:
		c.Side, c.Reason = faster, Faster
	}
	return c
}

func (h *history) record(s Side, n int, took time.Duration) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	side := &h.sides[s]
	side.recent[side.runs%samples] = float64(took) / float64(n)
	side.runs++
	side.idle = 0
	other := CPU
	if s == CPU {
		other = GPU
	}
	h.sides[other].idle += took
}

// recordFailure makes the GPU look slow, so that it is left alone for a while.
func (h *history) recordFailure(n int) {
	h.mutex.Lock()
	slow := 2*h.expected(CPU, n) + cost.GPUCompile
	h.mutex.Unlock()
	for range samples {
		h.record(GPU, n, slow)
	}
}
