package main

import (
	"math"
	"time"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// A contender is one way to compute something.
type contender struct {
	name   string
	repeat func(times int)
	// The results of race: the calls in a sample, and the time of the fastest sample.
	times int
	best  time.Duration
}

// perCall returns the nanoseconds of one call.
func (c *contender) perCall() float64 { return float64(c.best.Nanoseconds()) / float64(c.times) }

func (c *contender) once() { c.repeat(1) }

// on makes the contender run on a back end, and returns it.
func (c *contender) on(level isa.Level) *contender {
	repeat := c.repeat
	c.repeat = func(times int) { suite.On(level, func() { repeat(times) }) }
	return c
}

// calling returns a contender that makes a call.
func calling(name string, call func()) *contender {
	return &contender{name: name, repeat: func(times int) {
		for range times {
			call()
		}
	}}
}

// failing returns a contender that calls run, and keeps its first error in err.
func failing(name string, err *error, run func() error) *contender {
	return &contender{name: name, repeat: func(times int) {
		for i := 0; i < times && *err == nil; i++ {
			*err = run()
		}
	}}
}

func repeating(call func([]suite.Slice), args []suite.Slice) func(int) {
	return func(times int) {
		for range times {
			call(args)
		}
	}
}

// race times the contenders in turn, in short samples, for about the budget each, and keeps each one's best.
// So they meet the same clock speed, and what else the machine does drops out.
func race(budget time.Duration, contenders ...*contender) {
	// A contender that has failed takes no time, however often it repeats.
	const shortestSample, mostTimes, leastRounds = 100 * time.Microsecond, 1 << 24, 3
	sample := func(c *contender) time.Duration {
		start := time.Now()
		c.repeat(c.times)
		return time.Since(start)
	}
	for _, c := range contenders {
		for c.times = 1; ; c.times *= 2 {
			// The first sample may be slow because it is the first.
			if c.best = min(sample(c), sample(c)); c.best >= shortestSample || c.times == mostTimes {
				break
			}
		}
	}
	start := time.Now()
	for round := 1; round < leastRounds || time.Since(start) < budget*time.Duration(len(contenders)); round++ {
		for _, c := range contenders {
			c.best = min(c.best, sample(c))
		}
	}
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r)
	}
	return math.Exp(sum / float64(len(ratios)))
}
