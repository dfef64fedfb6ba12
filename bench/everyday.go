package main

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/everyday"
)

// everydayCalls times the drop-ins beside Go's packages, on each of the everyday cases.
func everydayCalls(f *flags, out io.Writer) error {
	var (
		pattern *regexp.Regexp
		budget  time.Duration
	)
	declare(f, &pattern, "run", ".", "a regular expression for the cases", regexp.Compile)
	f.budget(&budget)
	if err := f.parse(); err != nil {
		return err
	}
	cases := slices.DeleteFunc(everyday.Cases(), func(c everyday.Case) bool { return !pattern.MatchString(c.Name) })
	if len(cases) == 0 {
		return fmt.Errorf("no case matches %q", pattern)
	}
	printMachine(out)
	fmt.Fprintf(out, "\nNanoseconds a call. A star marks a case that takes over 1.5 times Go's time, and over 3 ns more.\n")
	fmt.Fprintf(out, "%-44s%9s%9s%9s\n", "case", "math", "devmath", "ratio")
	var ratios []float64
	for _, c := range cases {
		a, b := calling("math", c.Standard), calling("devmath", c.Ours)
		race(budget, a, b)
		standard, ours, mark := a.perCall()/everyday.Calls, b.perCall()/everyday.Calls, ""
		if ours > max(1.5*standard, standard+3) {
			mark = " *"
		}
		ratios = append(ratios, standard/ours)
		fmt.Fprintf(out, "%-44s%9.1f%9.1f%8.2fx%s\n", c.Name, standard, ours, standard/ours, mark)
	}
	fmt.Fprintf(out, "%-62s%8.2fx\n%-62s%8.2fx\n", fmt.Sprint("geometric mean of ", len(ratios)), geometricMean(ratios), "least", slices.Min(ratios))
	return nil
}
