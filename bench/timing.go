package main

import (
	"time"

	"github.com/devmath-go/devmath/internal/check/suite"
)

// A contender is one way to compute a function.
type contender struct {
	name   string
	repeat func(times int)
	// The results of race.
	times int
	best  time.Duration
}

func (c *contender) perCall() float64 { return float64(c.best.Nanoseconds()) / float64(c.times) }

func repeating(call func([]suite.Slice), args []suite.Slice) func(int) {
	return func(times int) {
		for range times {
			call(args)
		}
	}
}

// race times the contenders in turn, in short samples, and keeps each one's best. So they
// meet the same clock speed, and what else the machine does drops out.
func race(budget time.Duration, contenders ...*contender) {
	const sample, leastRounds = 200 * time.Microsecond, 3
	timed := func(c *contender) time.Duration {
		start := time.Now()
		c.repeat(c.times)
		return time.Since(start)
	}
	for _, c := range contenders {
		c.repeat(1)
		for c.times = 1; min(timed(c), timed(c)) < sample/2; {
			c.times *= 2
		}
		c.best = timed(c)
	}
	start := time.Now()
	for round := 1; round < leastRounds || time.Since(start) < budget*time.Duration(len(contenders)); round++ {
		for _, c := range contenders {
			c.best = min(c.best, timed(c))
		}
	}
}
