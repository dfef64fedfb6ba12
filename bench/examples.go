package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/devmath-go/devmath/bench/ported"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// timeExamples times each program of package examples on one core, as a bound call, beside its Go loop.
func timeExamples(f *flags, out io.Writer) error {
	var (
		examples []ported.Example
		n        int
		levels   []isa.Level
		budget   time.Duration
	)
	declare(f, &n, "size", "64K", "the number of elements: 4K, 16K, 64K, 256K or 1M", func(text string) (int, error) {
		if _, err := oneOf([]string{"4K", "16K", "64K", "256K", "1M"})(text); err != nil {
			return 0, err
		}
		return readLength(text)
	})
	declare(f, &examples, "run", ".*", "examples, each a regular expression for the whole name", func(list string) ([]ported.Example, error) {
		return selected(ported.All(max(n, 4<<10)), list, func(e ported.Example) []string { return []string{e.Name} })
	})
	usable := usableLevels()
	f.levels(&levels, usable[:max(1, len(usable)-1)])
	f.budget(&budget)
	if err := f.parse(); err != nil {
		return err
	}

	printMachine(out)
	columns := []string{"Go loop"}
	for _, level := range levels {
		columns = append(columns, level.String(), "speed-up, "+level.String())
	}
	g := newGrid(out, fmt.Sprintf("Examples on one core, %d elements: nanoseconds an element", n), "example", columns...)
	var faults []error
	for _, e := range examples {
		r, err := timeExample(e, n, levels, budget)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", e.Name, err))
		}
		g.add(e.Name, r)
	}
	g.summarize()
	return errors.Join(faults...)
}

func timeExample(e ported.Example, n int, levels []isa.Level, budget time.Duration) (r row, err error) {
	loop := calling("Go loop", e.Loop)
	var ours []*contender
	for _, level := range levels {
		var call *expr.Call
		if suite.On(level, func() { call, err = e.Program.Bind(append(e.Args, expr.Cores(1))...) }); err != nil {
			return nil, err
		}
		ours = append(ours, failing(level.String(), &err, func() error { return call.Run(context.Background()) }).on(level))
	}
	loop.once()
	if ours[0].once(); err == nil {
		err = e.Check()
	}
	if err != nil {
		return nil, err
	}

	race(budget, append(ours, loop)...)
	r = row{loop.name: perElement(loop.perCall() / float64(n))}
	for _, c := range ours {
		r[c.name], r["speed-up, "+c.name] = perElement(c.perCall()/float64(n)), ratio(loop.perCall()/c.perCall())
	}
	return r, err
}
