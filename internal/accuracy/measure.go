//go:build mpfr

package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/suite"
)

func init() { withMPFR.references, withMPFR.measure = references, measure }

// tablePage ends in the table of errors.
const tablePage = "docs/accuracy.md"

func measure(args []string) error {
	flags := flag.NewFlagSet("measure", flag.ExitOnError)
	pattern := flags.String("run", ".*", "the functions or families to measure, as a regular expression")
	samples := flags.Int("samples", 1_000_000, "how many inputs to check with MPFR, where not all are swept")
	sweep := flags.Bool("sweep", true, "try every input of a float32 function of one argument")
	write := flags.Bool("write", false, "update the table in "+tablePage)
	flags.Parse(args)
	kernels, err := suite.Matching(*pattern)
	if len(kernels) == 0 {
		return errors.Join(err, fmt.Errorf("no function matches %q", *pattern))
	}

	var rows []string
	for _, k := range kernels {
		if k.Rows > 0 {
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
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %v | %.3f | %s | %s |\n",
			k.Title(), k.Type(), k.MaxULP, math.Ceil(1000*worst.ulp)/1000, tried, at))
		fmt.Print(rows[len(rows)-1])
		if worst.ulp > k.MaxULP {
			got := suite.Row(k.Run(k.Vector, []suite.Case{worst.input}), 0)
			err = errors.Join(err, fmt.Errorf("%s is over its bound: f(%s) = %s, want %x",
				k.Name, suite.Describe(k.Inputs(), worst.input), suite.Describe(k.Outputs(), got), o.want(worst.input)[0].Bits))
		}
	}
	if *write && err == nil {
		err = updateTable(rows)
	}
	return err
}

func worstOfAll(jobs int, job func(int) []finding) finding {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	results := make([][]finding, jobs)
	for i := range jobs {
		group.Go(func() error {
			results[i] = job(i)
			return nil
		})
	}
	group.Wait()
	return worstFirst(append(slices.Concat(results...), finding{}))[0]
}

// updateTable adds rows to the table, in the place of any for the same function and type.
func updateTable(rows []string) error {
	old, err := os.ReadFile(tablePage)
	if err != nil {
		return err
	}
	key := func(row string) string { return strings.Join(strings.SplitN(row, "|", 4)[1:3], "") }
	text, table, _ := strings.Cut(string(old), "| ---: | --- |\n")
	rows = slices.AppendSeq(rows, strings.Lines(table))
	slices.SortStableFunc(rows, func(a, b string) int { return strings.Compare(key(a), key(b)) })
	rows = slices.CompactFunc(rows, func(a, b string) bool { return key(a) == key(b) })
	return os.WriteFile(tablePage, []byte(text+"| ---: | --- |\n"+strings.Join(rows, "")), 0o666)
}
