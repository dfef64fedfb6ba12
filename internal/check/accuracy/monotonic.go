package main

import (
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// monotonic is the command that checks the declared trends alone, which needs no MPFR.
func monotonic(args []string) error {
	flags := flag.NewFlagSet("monotonic", flag.ExitOnError)
	pattern := flags.String("run", ".*", "the functions or families to check, as a regular expression")
	types := flags.String("types", "", "float32 or float64 (default both)")
	samples := flags.Int("samples", 16_000, "how many float64 inputs to search from")
	shown := flags.Int("show", 4, "how many wrong steps to print for each function")
	from := flags.Float64("from", 0, "the least magnitude of a float32 input")
	to := flags.Float64("to", ir.Inf, "the largest magnitude of a float32 input")
	flags.Parse(args)
	kernels, err := suite.Matching(*pattern)
	kernels = slices.DeleteFunc(suite.OfTypes(kernels, *types), func(k suite.Kernel) bool { return !k.HasTrend() })
	if len(kernels) == 0 {
		return errors.Join(err, fmt.Errorf("no monotonic function matches %q", *pattern))
	}
	for _, k := range kernels {
		if k.T == ir.Float32 {
			err = errors.Join(err, sweepTrend(k, *from, *to, *shown))
			continue
		}
		// A float64 function promises no trend, so what the search finds is only reported.
		const searches = 4
		report(k, "found", *shown, inParallel(searches, func(i int) []uint64 {
			return k.SearchReversals(suite.Seeded(uint64(200+i)), *samples/searches)
		}))
	}
	return err
}

// sweepTrend tries every step of a float32 kernel between two magnitudes, and fails if one goes against its trend.
func sweepTrend(k suite.Kernel, from, to float64, shown int) error {
	const run = 1 << 23
	first, end := ir.W32.Bits(from), ir.W32.Bits(to)
	runs := int((max(first, end) - first + run - 1) / run)
	found := inParallel(2*runs, func(i int) []uint64 {
		sign, start := uint64(i/runs)*ir.W32.SignBit(), first+uint64(i%runs)*run
		return k.Reversals(sign|start, int(min(run, end-start)))
	})
	report(k, "in all", shown, found)
	if len(found) > 0 {
		return fmt.Errorf("%s is not monotonic", k.Name)
	}
	return nil
}

// report prints the number of wrong steps, and where a few of them start, evenly spread.
func report(k suite.Kernel, extent string, shown int, found []uint64) {
	slices.Sort(found)
	found = slices.Compact(found)
	fmt.Printf("%-34s %d steps against its trend %s", k.Name, len(found), extent)
	shown = min(shown, len(found))
	for i := range shown {
		fmt.Printf("  %x", k.T.Width().Value(found[i*len(found)/shown]))
	}
	fmt.Println()
}

// inParallel joins the results of the jobs, in order.
func inParallel[T any](jobs int, job func(int) []T) []T {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	results := make([][]T, jobs)
	for i := range jobs {
		group.Go(func() error {
			results[i] = job(i)
			return nil
		})
	}
	group.Wait()
	return slices.Concat(results...)
}
