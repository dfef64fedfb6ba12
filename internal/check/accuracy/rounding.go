//go:build mpfr

package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
)

// hardestFile has a line for each correctly rounded function: its name, and
// the encodings of the inputs whose results come nearest to a rounding boundary. Its references include them.
const hardestFile = "internal/check/accuracy/hardest.tsv"

// rounding tries the correctly rounded functions on every input, in every mode.
func rounding(args []string) error {
	flags := flag.NewFlagSet("rounding", flag.ExitOnError)
	pattern := flags.String("run", ".*", "the functions to try, as a regular expression")
	step := flags.Int("step", 1, "try only one in so many runs of 2**20 inputs")
	write := flags.Bool("write", false, "record the outcome in "+measuredFile+", and the hardest cases in "+hardestFile)
	flags.Parse(args)
	if *step < 1 || *step > sweepRuns || *write && *step > 1 {
		return fmt.Errorf("-step must be from 1 to %d, and 1 with -write", sweepRuns)
	}
	kernels, err := suite.Matching(*pattern)
	kernels = slices.DeleteFunc(kernels, func(k suite.Kernel) bool { return k.Function.Family != defs.CorrectFamily })
	if len(kernels) == 0 {
		return errors.Join(err, fmt.Errorf("no correctly rounded function matches %q", *pattern))
	}

	for modes := range slices.Chunk(kernels, len(allModes)) {
		f, start := modes[0].Function, time.Now()
		runs := sweepRuns / *step
		var all verdict
		for _, v := range inParallel(runs, func(i int) []verdict { return []verdict{newJudge(f).run(i * *step)} }) {
			all.add(v)
		}
		fmt.Printf("%-13s %d wrong results for %d inputs in 4 modes, %d inputs settled by MPFR, %.1f s\n",
			f.Name, all.wrong, runs*perRun, all.settled, time.Since(start).Seconds())
		hardest := all.hardest()
		if len(hardest) > 0 {
			fmt.Printf("%13s hardest: %x, 2**%d of its size from a boundary\n", "", hardest[0].x(), hardest[0].exponent)
		}
		if all.wrong > 0 {
			err = errors.Join(err, all.example)
		} else if *write {
			err = errors.Join(err, recordRounding(modes, hardest))
		}
	}
	return err
}

// recordRounding notes that the kernels of a function are right everywhere, and which its hardest cases are.
func recordRounding(kernels []suite.Kernel, hardest []nearMiss) error {
	measured, measuredErr := readTable(measuredFile)
	inputs, inputsErr := readTable(hardestFile)
	if err := errors.Join(measuredErr, inputsErr); err != nil {
		return err
	}
	var encodings []string
	for _, h := range hardest {
		encodings = append(encodings, fmt.Sprintf("%08x", h.input))
	}
	f := kernels[0].Function
	inputs[f.Name] = []string{strings.Join(encodings, " ")}
	for _, k := range kernels {
		measured[k.Name] = []string{"0.000", "all", ""}
	}
	return errors.Join(measured.write(measuredFile), inputs.write(hardestFile))
}

// hardestCases returns those that are recorded for a function.
func hardestCases(f *defs.Function) (cases []suite.Case) {
	inputs, err := readTable(hardestFile)
	if err != nil {
		panic(err)
	}
	for encoding := range strings.FieldsSeq(strings.Join(inputs[f.Name], " ")) {
		bits, err := strconv.ParseUint(encoding, 16, 32)
		if err != nil {
			panic(fmt.Errorf("%s: %w", hardestFile, err))
		}
		cases = append(cases, suite.Case{bits})
	}
	return cases
}
