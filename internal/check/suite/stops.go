package suite

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

// MeasureStops reports how long it takes to stop the world while another goroutine repeats some work.
func MeasureStops(b *testing.B, work func()) {
	var stop atomic.Bool
	defer stop.Store(true)
	go func() {
		for !stop.Load() {
			work()
		}
	}()
	var waits []time.Duration
	for b.Loop() {
		time.Sleep(time.Millisecond)
		start := time.Now()
		runtime.ReadMemStats(new(runtime.MemStats))
		waits = append(waits, time.Since(start))
	}
	slices.Sort(waits)
	b.ReportMetric(float64(waits[len(waits)/2].Microseconds()), "µs-median")
	b.ReportMetric(float64(waits[len(waits)*99/100].Microseconds()), "µs-p99")
	b.ReportMetric(float64(waits[len(waits)-1].Microseconds()), "µs-max")
}
