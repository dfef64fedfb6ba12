//go:build mpfr

package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/big"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// A budget splits up the error that one result can have at one input, in ULP.
type budget struct {
	input suite.Case
	// approximation is the error that would remain if no operation rounded: that of fits, tables and terms left out.
	approximation float64
	// roundings holds the most that each operation's rounding can cost, to first order.
	roundings map[*ir.Node]float64
	total     float64
}

// printBudgets searches for each function's largest budgets, and prints their parts by line of source.
func printBudgets(args []string) error {
	flags := flag.NewFlagSet("budget", flag.ExitOnError)
	pattern := flags.String("run", "", "the functions or families, as a regular expression")
	samples := flags.Int("samples", 20_000, "how many inputs to try")
	from := flags.Float64("from", math.Inf(-1), "the least value of the first argument")
	to := flags.Float64("to", math.Inf(1), "the greatest value of the first argument")
	flags.Parse(args)

	sources := map[*ir.Node]string{}
	ir.OnRecord = func(n *ir.Node) { sources[n] = definingLine() }
	kernels, err := suite.Matching(*pattern)
	kernels = slices.DeleteFunc(kernels, func(k suite.Kernel) bool { return k.MaxULP <= 0.5 || k.T.Half() || k.Lines > 0 })
	if len(kernels) == 0 {
		return errors.Join(err, fmt.Errorf("%q matches no elementwise function with a bound over 0.5 ULP", *pattern))
	}
	for _, k := range kernels {
		normal, tiny := newOracle(k).largestBudgets(*samples, *from, *to)
		if normal.input == nil && tiny.input == nil {
			return fmt.Errorf("%s: no input that was drawn from [%v, %v] has a finite result other than zero", k.Name, *from, *to)
		}
		if normal.input != nil {
			normal.print(k, "", sources)
		}
		if tiny.total > normal.total {
			tiny.print(k, ", near underflow", sources)
		}
	}
	return nil
}

// definingLine returns the line of package defs that is recording an operation, shared arithmetic aside.
func definingLine() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		folder, file := path.Split(frame.File)
		if strings.HasSuffix(folder, "/defs/") && file != "wide.go" && file != "polynomial.go" {
			return fmt.Sprintf("%s:%d", file, frame.Line)
		}
	}
	return ""
}

func (b budget) print(k suite.Kernel, remark string, sources map[*ir.Node]string) {
	const negligible = 0.005
	fmt.Printf("%s(%s)%s\n\t%.3f  fits, tables and terms left out\n", k.Name, suite.Describe(k.Inputs(), b.input), remark, b.approximation)
	others := 0.0
	for _, n := range slices.SortedFunc(maps.Keys(b.roundings), func(a, b *ir.Node) int { return cmp.Compare(a.ID, b.ID) }) {
		if b.roundings[n] < negligible {
			others += b.roundings[n]
		} else {
			fmt.Printf("\t%.3f  %v at %s\n", b.roundings[n], n.Op, sources[n])
		}
	}
	fmt.Printf("\t%.3f  other roundings\n\t%.3f  total\n", others, b.total)
}

// largestBudgets tries about n inputs: half of them hard, and half near the worst so far.
// It keeps apart the results that are so tiny that they, or their low words, may underflow.
func (o oracle) largestBudgets(n int, from, to float64) (normal, tiny budget) {
	elems := suite.Parts(o.Inputs())
	try := func(c suite.Case) {
		if x := suite.Decode(elems[0], c[0]); x < from || x > to || !o.covers(c) {
			return
		}
		wants := o.want(c)
		for i, result := range runTape(o.Kernel.Kernel, c) {
			w := result.node.Width
			want := w.Value(wants[i].Bits)
			if result.exact == nil || result.exact.Sign() == 0 || want-want != 0 {
				continue
			}
			largest := &normal
			if math.Abs(want) < 256*w.MinNormal() {
				largest = &tiny
			}
			if b := newBudget(c, result, wants[i]); b.total > largest.total {
				*largest = b
			}
		}
	}

	r := suite.Seeded(11)
	for _, f := range o.search(r, n) {
		try(f.input)
	}
	for _, c := range o.Hard(r, n/2) {
		try(c)
	}
	for range n / 4 {
		for _, worst := range []suite.Case{normal.input, tiny.input} {
			if worst != nil {
				c, i := slices.Clone(worst), r.IntN(len(worst))
				c[i] = suite.Nudge(r, elems[i], c[i])
				try(c)
			}
		}
	}
	return normal, tiny
}

// newBudget weighs each rounding by the derivative of the result with respect to the rounded value.
// A rounding that a later step makes up for, as in an exact sum of two words, so gets the weight zero.
func newBudget(c suite.Case, result *value, want suite.Want) budget {
	inULP := func(x *big.Float) float64 {
		ulp, _ := newFloat().SetMantExp(x, -want.Unit).Float64()
		return ulp
	}
	b := budget{input: c, roundings: map[*ir.Node]float64{}}
	unexplained := inULP(difference(result.exact, number(result.node.Width.Value(want.Bits)))) - want.Offset
	for v, derivative := range result.derivatives() {
		if v.roundingError != nil {
			unexplained -= inULP(product(derivative, v.roundingError))
			share := math.Abs(inULP(product(derivative, v.roundingBound)))
			b.roundings[v.node] += share
			b.total += share
		}
	}
	b.approximation = math.Abs(unexplained)
	b.total += b.approximation
	return b
}
