package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// flags reads the arguments of one command. Each method declares a flag that
// several commands have, and names the variable in which parse puts its value.
type flags struct {
	*flag.FlagSet
	command command
	args    []string
	out     io.Writer
	checks  []func() error
}

func newFlags(c command, args []string, out io.Writer) *flags {
	f := &flags{FlagSet: flag.NewFlagSet(c.name, flag.ContinueOnError), command: c, args: args, out: out}
	f.SetOutput(io.Discard)
	return f
}

// parse returns every fault in the arguments, or flag.ErrHelp once it has printed the flags.
func (f *flags) parse() error {
	switch err := f.Parse(f.args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(f.out, "bench %s times %s.\n\n", f.command.name, f.command.about)
		f.SetOutput(f.out)
		f.PrintDefaults()
		return err
	case err != nil:
		return fmt.Errorf("%w; \"bench %s -h\" lists the flags", err, f.command.name)
	case f.NArg() > 0:
		return fmt.Errorf("%q is not a flag", f.Arg(0))
	}
	var faults []error
	for _, check := range f.checks {
		faults = append(faults, check())
	}
	return errors.Join(faults...)
}

// declare adds a flag whose text, or else whose preset, read turns into a value.
func declare[T any](f *flags, value *T, name, preset, usage string, read func(text string) (T, error)) {
	text := f.String(name, preset, usage)
	f.checks = append(f.checks, func() (err error) {
		if *value, err = read(*text); err != nil {
			return fmt.Errorf("-%s: %w", name, err)
		}
		return nil
	})
}

// listOf reads a list with commas, given how to read one item.
func listOf[T any](read func(text string) (T, error)) func(string) ([]T, error) {
	return func(list string) (values []T, err error) {
		for text := range strings.SplitSeq(list, ",") {
			value, err := read(text)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
		return values, nil
	}
}

// oneOf reads a name, which must be one of those given.
func oneOf(names []string) func(string) (string, error) {
	return func(name string) (string, error) {
		if !slices.Contains(names, name) {
			return "", fmt.Errorf("%q is none of %s", name, strings.Join(names, ", "))
		}
		return name, nil
	}
}

// between reads a whole number.
func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return n, nil
	}
}

// readLength reads a number of elements, such as 21, 4K or 16M.
func readLength(text string) (int, error) {
	const longest = 1 << 30
	digits, unit := text, 1
	if before, found := strings.CutSuffix(text, "K"); found {
		digits, unit = before, 1<<10
	} else if before, found := strings.CutSuffix(text, "M"); found {
		digits, unit = before, 1<<20
	}
	n, err := between(1, longest/unit)(digits)
	if err != nil {
		return 0, fmt.Errorf("%q is not a length from 1 to %dM", text, longest>>20)
	}
	return n * unit, nil
}

func (f *flags) sizes(sizes *[]int, preset string) {
	declare(f, sizes, "sizes", preset, "numbers of elements, such as 21,4K,16M", listOf(readLength))
}

func (f *flags) budget(budget *time.Duration) {
	declare(f, budget, "time", "8ms", "how long to measure each figure", func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(text)
		if err != nil || d <= 0 || d > time.Hour {
			return 0, fmt.Errorf("%q is not a time above 0 and up to 1h", text)
		}
		return d, nil
	})
}

// benchstat declares the flags for comparing runs with the benchstat tool.
func (f *flags) benchstat(benchstat *bool, count *int) {
	f.BoolVar(benchstat, "benchstat", false, "write Go's benchmark format")
	declare(f, count, "count", "1", "measure everything this many times", between(1, 1000))
}

// usableLevels returns the back ends that DEVMATH_ISA leaves, the best first.
func usableLevels() []isa.Level {
	available := isa.Available()
	levels := slices.Clone(available[:slices.Index(available, isa.Active)+1])
	slices.Reverse(levels)
	return levels
}

func names[T fmt.Stringer](values []T) (all []string) {
	for _, v := range values {
		all = append(all, v.String())
	}
	return all
}

func readLevel(name string) (isa.Level, error) {
	available := isa.Available()
	if _, err := oneOf(names(available))(name); err != nil {
		return 0, fmt.Errorf("%w, the back ends that can run here", err)
	}
	return available[slices.Index(names(available), name)], nil
}

func (f *flags) levels(levels *[]isa.Level, preset []isa.Level) {
	declare(f, levels, "isa", strings.Join(names(preset), ","), "back ends; the peers run on the first", listOf(readLevel))
}

func (f *flags) inputs(in *inputs) {
	declare(f, &in.kind, "inputs", typical.kind, "typical, tiny, special (half NaN, infinite or out of range), mixed, wide (any bits),\n"+
		"nan (1%), or half of the first zeros, -inf, underflow or negative, or half of all zeros (sparse)",
		oneOf(slices.Sorted(maps.Keys(drawers))))
}

func (f *flags) peers(folder *string) {
	declare(f, folder, "peers", "", "the `folder` that holds the libraries of MKL, SVML and SLEEF", func(path string) (string, error) {
		if path == "" {
			return "", nil
		}
		_, err := os.ReadDir(path)
		return path, err
	})
}

// selected returns the items that have a name that matches the list: regular expressions for whole names, in
// any letter case, with commas or bars between them. One that matches nothing is a slip, and so an error.
func selected[T any](items []T, list string, namesOf func(T) []string) ([]T, error) {
	chosen := make([]bool, len(items))
	for _, pattern := range alternatives(list) {
		matcher, err := regexp.Compile("(?i)^(?:" + pattern + ")$")
		if err != nil {
			return nil, fmt.Errorf("%q is not a regular expression", pattern)
		}
		found := false
		for i, item := range items {
			if slices.ContainsFunc(namesOf(item), matcher.MatchString) {
				chosen[i], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("nothing that this command times is called %q", pattern)
		}
	}
	var result []T
	for i, item := range items {
		if chosen[i] {
			result = append(result, item)
		}
	}
	return result, nil
}

// alternatives splits a list at the commas and bars that lie outside all brackets.
func alternatives(list string) (patterns []string) {
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case strings.ContainsRune("([{", c):
			depth++
		case strings.ContainsRune(")]}", c):
			depth--
		case depth == 0 && (c == ',' || c == '|'):
			patterns, start = append(patterns, list[start:i]), i+1
		}
	}
	return append(patterns, list[start:])
}

func kernelNames(k suite.Kernel) []string {
	return []string{k.Function.Name, string(k.Function.Family)}
}

// kernels declares -run and -types, which choose from the kernels that the command can time.
func (f *flags) kernels(kernels *[]suite.Kernel, from []suite.Kernel, preset string) {
	declare(f, kernels, "run", preset, "functions or families, each a regular expression for the whole name",
		func(list string) ([]suite.Kernel, error) { return selected(from, list, kernelNames) })

	var known, types []string
	for _, k := range from {
		known = append(known, k.Type())
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	declare(f, &types, "types", "", "element types, such as float32,float64 (default all)", func(list string) ([]string, error) {
		if list == "" {
			return known, nil
		}
		return listOf(oneOf(known))(list)
	})
	f.checks = append(f.checks, func() error {
		if *kernels == nil || types == nil {
			return nil // that fault has been named
		}
		*kernels = slices.DeleteFunc(*kernels, func(k suite.Kernel) bool { return !slices.Contains(types, k.Type()) })
		if len(*kernels) == 0 {
			return errors.New("-types: none of the functions of -run takes such a type")
		}
		return nil
	})
}

func workloadNames(w *workload.Workload) []string { return []string{w.Name, w.Title()} }

func (f *flags) workloads(workloads *[]*workload.Workload, all []*workload.Workload, preset string) {
	declare(f, workloads, "run", preset, "formulas, each a regular expression for the whole name",
		func(list string) ([]*workload.Workload, error) { return selected(all, list, workloadNames) })
}
