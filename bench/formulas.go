package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// A study is what the reports on formulas share.
type study struct {
	out       io.Writer
	workloads []*workload.Workload
	levels    []isa.Level // the peers in Python and MKL run on the first
	budget    time.Duration
	python    string // the interpreter
	mkl       string // the folder
}

// A report is one part of "bench formulas".
type report struct {
	name  string
	sizes []int // unless -sizes gives others
	run   func(s *study, sizes []int) error
}

// The time of compiling comes first, as a program that is like an earlier one shares its code.
var reports = []report{
	{"compile", []int{4 << 10}, (*study).compileTimes},
	{"speed", []int{256, 4 << 10, 64 << 10, 16 << 20}, (*study).speed},
	{"rows", []int{4 << 10}, (*study).shortRows},
	{"nan", []int{64 << 10}, (*study).unusualInputs},
	{"calls", []int{16}, (*study).calls},
	{"tiles", []int{4 << 10, 64 << 10}, (*study).tiles},
	{"reductions", []int{1, 2, 3, 4, 7, 8, 15, 16, 17, 32, 33, 64, 100, 256, 1024, 4096, 65536}, (*study).reductions},
	{"scaling", []int{16 << 20}, (*study).scaling},
}

// vectorLevels returns the back ends that have vectors, or else portable Go.
func vectorLevels() []isa.Level {
	levels := usableLevels()
	return levels[:max(len(levels)-1, 1)]
}

func formulas(f *flags, out io.Writer) error {
	s := &study{out: out}
	var known, only []string
	var sizes []int
	for _, r := range reports {
		known = append(known, r.name)
	}
	f.workloads(&s.workloads, workload.All(), ".*")
	declare(f, &only, "only", strings.Join(known, ","), "the reports to make", listOf(oneOf(known)))
	declare(f, &sizes, "sizes", "", "numbers of elements, such as 256,4K,16M (default: each report's own)", func(list string) ([]int, error) {
		if list == "" {
			return nil, nil
		}
		return listOf(readLength)(list)
	})
	f.levels(&s.levels, vectorLevels())
	f.budget(&s.budget)
	declare(f, &s.python, "python", defaultPython, "the `interpreter` that has JAX, PyTorch or Numba; empty to leave them out", readInterpreter)
	f.peers(&s.mkl)
	if err := f.parse(); err != nil {
		return err
	}

	if err := holdRows(s.workloads, sizes); err != nil {
		return err
	}

	var chosen []report
	for _, r := range reports {
		if sizes != nil {
			r.sizes = sizes
		}
		if slices.Contains(only, r.name) {
			if err := workloadsFit(s.workloads, r.sizes); err != nil {
				return err
			}
			chosen = append(chosen, r)
		}
	}
	printMachine(out)
	var faults []error
	for _, r := range chosen {
		faults = append(faults, r.run(s, r.sizes))
	}
	return errors.Join(faults...)
}

const defaultPython = "python3"

// readInterpreter refuses one that is named but does not exist. A machine may well lack the default.
func readInterpreter(name string) (string, error) {
	if name == "" || name == defaultPython {
		return name, nil
	}
	return exec.LookPath(name)
}

// holdRows refuses a size at which there would be nothing to time.
func holdRows(workloads []*workload.Workload, sizes []int) error {
	for _, n := range sizes {
		if !slices.ContainsFunc(workloads, func(w *workload.Workload) bool { return w.Fit(n) > 0 }) {
			return fmt.Errorf("-sizes: no formula fits a row in %d elements", n)
		}
	}
	return nil
}

// each yields the workloads of which n elements hold at least a row, with their data.
func each(workloads []*workload.Workload, n int) iter.Seq[*workload.Data] {
	return func(yield func(*workload.Data) bool) {
		for _, w := range workloads {
			if w.Fit(n) == 0 {
				continue
			}
			if n > workload.LongestRun {
				runtime.GC() // so that the new arrays take the place of the last, and no collection runs during a race
			}
			if !yield(w.NewData(n)) {
				return
			}
		}
	}
}

// bound returns a contender that runs a new program of the workload, whose arguments it has checked once.
// It keeps its first error in err.
func bound(err *error, d *workload.Data, level isa.Level, cores int) *contender {
	var call *expr.Call
	suite.On(level, func() {
		var fault error
		call, fault = d.Compile().Bind(append(d.Arguments(), expr.Cores(cores))...)
		*err = errors.Join(*err, fault)
	})
	// This loop is spelt out, as a call through a func value would show in the time of a short run.
	c := &contender{name: level.String(), repeat: func(times int) {
		ctx := context.Background()
		for i := 0; i < times && *err == nil; i++ {
			if fault := call.Run(ctx); fault != nil {
				*err = fault
			}
		}
	}}
	return c.on(level)
}

// agree returns an error unless the results of another contender are close to ours.
func agree(d *workload.Data, ours [][]byte, name string, theirs [][]byte) error {
	if err := d.Compare(ours, theirs); err != nil {
		return fmt.Errorf("%s on %d elements, by %s: %w", d.Title(), d.N, name, err)
	}
	return nil
}

// raceChecked races contenders that must all agree with the first.
func raceChecked(budget time.Duration, d *workload.Data, contenders ...*contender) (err error) {
	ours := d.Results(contenders[0].once)
	for _, c := range contenders[1:] {
		err = errors.Join(err, agree(d, ours, c.name, d.Results(c.once)))
	}
	race(budget, contenders...)
	return err
}
