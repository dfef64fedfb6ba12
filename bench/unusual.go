package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// unusual times each function on the unusual values of real data, over its time on typical ones.
func unusual(f *flags, out io.Writer) error {
	var (
		kernels []suite.Kernel
		sizes   []int
		levels  []isa.Level
		budget  time.Duration
	)
	f.kernels(&kernels, suite.Elementwise(), "core")
	f.sizes(&sizes, "16K") // too many for a branch predictor to learn
	f.levels(&levels, usableLevels())
	f.budget(&budget)
	if err := f.parse(); err != nil {
		return err
	}
	if err := kernelsFit(kernels, sizes); err != nil {
		return err
	}
	printMachine(out)
	for _, n := range sizes {
		for _, level := range levels {
			title := fmt.Sprintf("%d elements on %v: nanoseconds for a typical one, and the time over that", n, level)
			g := newGrid(out, title, "function", append([]string{typical.kind}, realKinds...)...)
			for _, k := range kernels {
				g.add(k.Title()+" "+k.Type(), timeUnusual(k, n, level, budget))
			}
			g.foot("geometric mean", geometricMean)
			g.foot("most", slices.Max[[]float64])
		}
	}
	return nil
}

// timeUnusual gives all kinds of input the same output.
func timeUnusual(k suite.Kernel, n int, level isa.Level, budget time.Duration) row {
	outputs := typical.arguments(k, n)[:len(k.Outputs())]
	var contenders []*contender
	for _, kind := range append([]string{typical.kind}, realKinds...) {
		if kind == "underflow" && underflowOf(k) == 0 {
			continue
		}
		args := inputs{kind: kind}.arguments(k, n)
		copy(args, outputs)
		contenders = append(contenders, (&contender{name: kind, repeat: func(times int) { k.Repeat(args, times) }}).on(level))
	}
	race(budget, contenders...)
	r := row{typical.kind: perElement(contenders[0].perCall() / float64(n))}
	for _, c := range contenders[1:] {
		r[c.name] = ratio(c.perCall() / contenders[0].perCall())
	}
	return r
}
