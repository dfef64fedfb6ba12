package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/gokernels"
	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// goKernels times the slice functions that devmathgen has written, on one core.
func goKernels(f *flags, out io.Writer) error {
	var (
		sizes  []int
		levels []isa.Level
		budget time.Duration
	)
	f.sizes(&sizes, "4K")
	f.levels(&levels, usableLevels()[:1])
	f.budget(&budget)
	if err := f.parse(); err != nil {
		return err
	}
	printMachine(out)
	for _, level := range levels {
		for _, n := range sizes {
			cases := gokernels.Cases(n)
			inC, err := peers.CompileGoKernels(cases, level)
			if errors.Is(err, peers.ErrAbsent) {
				inC = make([][]func(int), len(cases))
			} else if err != nil {
				return err
			}
			g := newGrid(out, fmt.Sprintf("Go functions on %v, %d elements: nanoseconds an element", level, n), "kernel",
				"slice", "Go loop", "gcc", "expr", "over Go", "over gcc", "over expr")
			for i, c := range cases {
				r, err := timeGoKernel(c, inC[i], level, budget)
				if err != nil {
					return fmt.Errorf("%s: %w", c.Name, err)
				}
				g.add(c.Name, r)
			}
			g.summarize()
		}
	}
	return nil
}

func timeGoKernel(c *gokernels.Case, inC []func(int), level isa.Level, budget time.Duration) (r row, err error) {
	var call *expr.Call
	if suite.On(level, func() { call, err = c.Program.Bind(append(c.Args, expr.Cores(1))...) }); err != nil {
		return nil, err
	}
	slice, loop := calling("slice", c.Slice).on(level), calling("Go loop", c.Loop)
	formula := failing("expr", &err, func() error { return call.Run(context.Background()) }).on(level)
	all := []*contender{slice, loop, formula}
	for _, repeat := range inC {
		all = append(all, &contender{name: "gcc", repeat: repeat})
	}

	slice.once()
	want := c.TakeResults()
	for _, other := range all[1:] {
		other.once()
		// Go may fuse, and C has other functions, which can also change the rounds of a loop.
		if apart := distance(c.TakeResults(), want); !(apart < 0.02) {
			return nil, cmp.Or(err, fmt.Errorf("the slice function and %s are %.2g apart", other.name, apart))
		}
	}

	race(budget, all...)
	each := func(of *contender) cell { return perElement(of.perCall() / float64(c.N)) }
	over := func(of *contender) cell { return ratio(of.perCall() / slice.perCall()) }
	r = row{"slice": each(slice), "Go loop": each(loop), "expr": each(formula), "over Go": over(loop), "over expr": over(formula)}
	if inC != nil {
		best := slices.MinFunc(all[3:], func(a, b *contender) int { return cmp.Compare(a.perCall(), b.perCall()) })
		r["gcc"], r["over gcc"] = each(best), over(best)
	}
	return r, err
}

// distance returns the sum of the differences, as a share of that of the values.
func distance(got, want []float64) float64 {
	differences, values := 0.0, math.SmallestNonzeroFloat64
	for i, w := range want {
		differences, values = differences+math.Abs(got[i]-w), values+math.Abs(w)
	}
	return differences / values
}
