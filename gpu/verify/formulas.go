package main

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite/random"
)

// A trial is a formula with the size to run it at.
type trial struct {
	formula *random.Formula
	size    random.Matrix
}

// matchingTrials returns none unless the pattern matches "formulas".
func matchingTrials(pattern string) (trials []trial) {
	if matched, _ := regexp.MatchString("(?i)^("+pattern+")$", "formulas"); !matched {
		return nil
	}
	sizes := []random.Matrix{{Rows: 700, Columns: 3}, {Rows: 37, Columns: 500}, {Rows: 3, Columns: 9001}, {Rows: 1, Columns: 70_001}}
	for seed, size := range sizes {
		for _, f := range random.EveryStep(uint64(seed)) {
			trials = append(trials, trial{f, size})
		}
	}
	for seed := range 40 {
		trials = append(trials, trial{random.New(uint64(seed)), sizes[seed%len(sizes)]})
	}
	return trials
}

// checkTrials returns how many fail.
func checkTrials(dev *gpu.Device, trials []trial) int {
	var faulty atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range trials {
		group.Go(func() error {
			args, check := t.formula.Trial(t.size).Arguments(i%2 == 1)
			err := gpu.Run(context.Background(), dev, t.formula.Program, args...)
			if err == nil {
				err = check()
			}
			if err != nil {
				faulty.Add(1)
				fmt.Printf("formula %d, on %d rows of %d: %v\n", i, t.size.Rows, t.size.Columns, err)
			}
			return nil
		})
	}
	if group.Wait(); trials != nil {
		fmt.Printf("%d random formulas, %d with a mismatch\n", len(trials), faulty.Load())
	}
	return int(faulty.Load())
}
