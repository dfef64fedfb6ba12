//go:build mpfr

package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
)

func init() {
	withMPFR.references, withMPFR.measure, withMPFR.rounding, withMPFR.budget = references, measure, rounding, printBudgets
}

func measure(args []string) error {
	flags := flag.NewFlagSet("measure", flag.ExitOnError)
	pattern := flags.String("run", ".*", "the functions or families to measure, as a regular expression")
	types := flags.String("types", "", "element types, such as float32,Float16 (default all)")
	samples := flags.Int("samples", 1_000_000, "how many inputs to check with MPFR, where not all are swept")
	sweep := flags.Bool("sweep", true, "try every input of a float32 function of one argument")
	write := flags.Bool("write", false, "record the errors in "+measuredFile+", from which go generate writes the docs")
	flags.Parse(args)
	kernels, err := suite.Matching(*pattern)
	if kernels = suite.OfTypes(kernels, *types); len(kernels) == 0 {
		return errors.Join(err, fmt.Errorf("no function matches %q", *pattern))
	}

	measured, err := readTable(measuredFile)
	for _, k := range kernels {
		if !k.IsElementwise() || k.Function.Family == defs.CorrectFamily {
			continue
		}
		const searches = 16
		o := newOracle(k)
		tried, jobs := fmt.Sprint(*samples), searches
		job := func(i int) []finding { return o.search(suite.Seeded(uint64(100+i)), *samples/searches) }
		switch every := k.Every(); {
		case every != nil && *samples >= len(every):
			share := len(every) / jobs
			tried, job = "all", func(i int) []finding { return worstFirst(o.check(every[i*share:][:share])) }
		case *sweep && k.Function.Family == defs.ConvertFamily && k.I.Size() == 4:
			tried, jobs, job = "all", sweepRuns, o.sweepConversion
		case *sweep && k.Sweepable():
			tried, jobs, job = "all", sweepRuns, o.sweep
		}
		worst := worstOfAll(jobs, job)
		at := ""
		if worst.ulp > 0 {
			at = "`" + suite.Describe(k.Inputs(), worst.input) + "`"
		}
		measured[k.Name] = []string{fmt.Sprintf("%.3f", math.Ceil(1000*worst.ulp)/1000), tried, at}
		fmt.Printf("%-34s %s of %v ULP, over %s inputs  %s\n", k.Name, measured[k.Name][0], k.MaxULP, tried, at)
		if share := o.roundedShare(*samples); share != "" {
			measured[k.Name] = append(measured[k.Name], share)
			fmt.Printf("%-34s %s of typical inputs are correctly rounded\n", "", share)
		}
		if worst.ulp > k.MaxULP {
			got := suite.Row(k.Run(k.Vector, []suite.Case{worst.input}), 0)
			err = errors.Join(err, fmt.Errorf("%s is over its bound: f(%s) = %s, want %x",
				k.Name, suite.Describe(k.Inputs(), worst.input), suite.Describe(k.Outputs(), got), o.want(worst.input)[0].Bits))
		}
		if *sweep && k.Sweepable() && k.HasTrend() {
			err = errors.Join(err, sweepTrend(k, 0, math.Inf(1), 4))
		}
	}
	if *write {
		err = errors.Join(err, measured.write(measuredFile))
	}
	return err
}

func worstOfAll(jobs int, job func(int) []finding) finding {
	return worstFirst(append(inParallel(jobs, job), finding{}))[0]
}

func (t table) write(path string) error {
	var text []byte
	for _, key := range slices.Sorted(maps.Keys(t)) {
		text = fmt.Appendf(text, "%s\t%s\n", key, strings.Join(t[key], "\t"))
	}
	return os.WriteFile(path, text, 0o666)
}
