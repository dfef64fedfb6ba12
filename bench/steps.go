package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/ported"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// timeSteps times each kind of step on one core, as a bound call, beside a Go loop.
func timeSteps(f *flags, out io.Writer) error {
	var (
		steps          []ported.Step
		sizes, lengths []int
		data           string
		levels         []isa.Level
		budget         time.Duration
	)
	declare(f, &steps, "run", ".*", "steps, each a regular expression for the whole name", func(list string) ([]ported.Step, error) {
		return selected(ported.Steps, list, func(s ported.Step) []string { return []string{s.Name} })
	})
	f.sizes(&sizes, "256,16K,4M")
	declare(f, &lengths, "columns", "3,16,100,1K", "the lengths of a row", listOf(readLength))
	declare(f, &data, "data", "normal", "the floats: normal, or with a tenth of them zeros, or with a hundredth nan", oneOf([]string{"normal", "zeros", "nan"}))
	f.levels(&levels, usableLevels()[:1])
	f.budget(&budget)
	if err := f.parse(); err != nil {
		return err
	}

	printMachine(out)
	var columns []string
	for _, length := range lengths {
		columns = append(columns, fmt.Sprint("rows of ", length), fmt.Sprint("speed-up, ", length))
	}
	var faults []error
	for _, level := range levels {
		for _, n := range sizes {
			g := newGrid(out, fmt.Sprintf("Steps on %v, about %d elements: nanoseconds an element, and the speed over a Go loop", level, n), "step", columns...)
			for _, s := range steps {
				r := row{}
				for i, length := range lengths {
					if n < 2*length {
						continue
					}
					x := floatsFor(data, n/length*length)
					e := s.Make(x, length)
					if data == "nan" { // for which the loops have no rule
						e.Check = func() error { return nil }
					}
					timed, err := timeExample(e, len(x), []isa.Level{level}, budget)
					if err != nil {
						faults = append(faults, fmt.Errorf("%s on rows of %d: %w", s.Name, length, err))
						continue
					}
					r[columns[2*i]], r[columns[2*i+1]] = timed[level.String()], timed["speed-up, "+level.String()]
				}
				g.add(s.Name, r)
			}
			g.summarize()
		}
	}
	return errors.Join(faults...)
}

func floatsFor(data string, n int) []float32 {
	x := ported.Normals(n)
	for hundred := range slices.Chunk(x, 100) {
		switch data {
		case "zeros":
			for i := 7; i < len(hundred); i += 10 {
				hundred[i] = 0
			}
		case "nan":
			hundred[len(hundred)/2] = float32(math.NaN())
		}
	}
	return x
}
