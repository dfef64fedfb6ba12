package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
)

// A table prints the result of each function as it comes, which also shows the progress of a long run.
type table struct {
	functionOptions
	out io.Writer
	// The ratios since the last summary.
	overStandard, overPeer []float64
	slowest                string // the function with the least ratio to its peer, in words
}

func newTable(o functionOptions, out io.Writer) *table {
	t := &table{functionOptions: o, out: out}
	printMachine(out)
	if o.benchstat {
		return t
	}
	fmt.Fprintf(out, "\nNanoseconds an element, on %s inputs. Ratios are for %v.\n\n", o.inputs.kind, o.levels[0])
	fmt.Fprintf(out, "%-27s%-11s%9s%9s", "function", "type", "n", "math")
	for _, level := range o.levels {
		fmt.Fprintf(out, "%9v", level)
	}
	fmt.Fprintf(out, "%9s%9s  %-12s", "copy", "speed-up", "digest")
	if o.peers != "" {
		fmt.Fprintf(out, "  %-10s %8s %8s", "best peer", "time", "ratio")
	}
	fmt.Fprintln(out)
	return t
}

func (t *table) add(r result) {
	if t.benchstat {
		printBenchmarks(t.out, r.Title(), r.Kernel.Type(), r.n, slices.Concat(r.ours, r.peers, []*contender{r.copy, r.standard})...)
		return
	}
	time := func(c *contender) string {
		if c == nil {
			return "-"
		}
		return fmt.Sprintf("%.3f", c.perCall()/float64(r.n))
	}
	fmt.Fprintf(t.out, "%-27s%-11s%9d%9s", r.Title(), r.Type(), r.n, time(r.standard))
	for _, c := range r.ours {
		fmt.Fprintf(t.out, "%9s", time(c))
	}
	speedUp := "-"
	if r.standard != nil {
		ratio := r.standard.perCall() / r.ours[0].perCall()
		t.overStandard, speedUp = append(t.overStandard, ratio), fmt.Sprintf("%.1fx", ratio)
	}
	fmt.Fprintf(t.out, "%9s%9s  %-12s", time(r.copy), speedUp, r.digest)
	if r.peers != nil {
		best := slices.MinFunc(r.peers, func(a, b *contender) int { return cmp.Compare(a.perCall(), b.perCall()) })
		ratio := best.perCall() / r.ours[0].perCall()
		fmt.Fprintf(t.out, "  %-10s %8s %7.2fx", best.name, time(best), ratio)
		if t.overPeer == nil || ratio < slices.Min(t.overPeer) {
			t.slowest = fmt.Sprintf("%.2fx for %s on %s", ratio, r.Title(), r.Type())
		}
		const most = 10 // so that one slow peer cannot carry the mean
		t.overPeer = append(t.overPeer, min(ratio, most))
	}
	fmt.Fprintln(t.out)
}

func (t *table) summarize() {
	if t.overStandard != nil {
		fmt.Fprintf(t.out, "\nGeometric mean over Go's math: %.1fx\n", geometricMean(t.overStandard))
	}
	switch {
	case t.overPeer != nil:
		fmt.Fprintf(t.out, "Geometric mean over the best peer: %.2fx; the least is %s\n", geometricMean(t.overPeer), t.slowest)
	case t.peers != "" && !t.benchstat:
		fmt.Fprintf(t.out, "No library in %s has these functions for %v.\n", t.peers, t.levels[0])
	}
	t.overStandard, t.overPeer = nil, nil
}

// printBenchmarks writes Go's benchmark format.
func printBenchmarks(out io.Writer, name, typeName string, n int, contenders ...*contender) {
	for _, c := range contenders {
		if c != nil {
			fmt.Fprintf(out, "Benchmark%s/type=%s/n=%d/on=%s %d %.2f ns/op %.5f ns/elem\n",
				name, typeName, n, c.name, c.times, c.perCall(), c.perCall()/float64(n))
		}
	}
}
