package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

func runFormulas(o options, out io.Writer) (err error) {
	suite.On(o.levels[0], func() {
		for _, n := range o.fused {
			err = errors.Join(err, oneCore(o, out, n))
		}
		for _, n := range o.scaling {
			err = errors.Join(err, scaling(o, out, n))
		}
		if o.auto != nil || o.torch != nil {
			err = errors.Join(err, formulasOnGPU(o, out))
		}
	})
	return err
}

func (w workload) onCores(err *error, data []suite.Slice, cores int) *contender {
	args := w.arguments(data, onHost, expr.Cores(cores))
	return failing(w.name, err, func() error { return w.program.Run(context.Background(), args...) })
}

// oneCore times each formula beside plain Go and a chain of MKL's calls.
func oneCore(o options, out io.Writer, n int) (err error) {
	fmt.Fprintf(out, "\nFormulas on one core, %d elements: nanoseconds an element\n%-14s%9s%9s%9s%9s%9s\n", n, "formula", "devmath", "math", "ratio", "MKL HA", "ratio")
	var overMKL []float64
	for _, w := range o.formulas {
		// The plain loop is too slow to wait for memory, or for us to wait for it.
		data, few := w.data(n), min(n, 1<<16)
		ours, plain := w.onCores(&err, data, 1), &contender{name: "math", repeat: repeating(w.plain, suite.Cut(data, 0, few))}
		all := []*contender{ours, plain}
		if chain := peers.Chain(w.name, data, rowLength, o.levels[0], o.peers); chain != nil && o.peers != "" {
			all = append(all, &contender{name: "MKL", repeat: chain})
		}
		for _, other := range all[1:] {
			err = errors.Join(err, agree(ours, other, suite.Cut(data[len(w.inputs):], 0, few)))
		}
		timed := all
		if w.name == "Softmax" {
			timed = append(slices.Clone(all), w.onCores(&err, halfMasked(w.data(n)), 1))
		}
		race(o.budget, timed...)

		each := ours.perCall() / float64(n)
		fmt.Fprintf(out, "%-14s%9.3f%9.2f%8.1fx", w.name, each, plain.perCall()/float64(few), plain.perCall()/float64(few)/each)
		for _, mkl := range all[2:] {
			overMKL = append(overMKL, mkl.perCall()/ours.perCall())
			fmt.Fprintf(out, "%9.3f%8.2fx", mkl.perCall()/float64(n), mkl.perCall()/ours.perCall())
		}
		for _, masked := range timed[len(all):] {
			fmt.Fprintf(out, "   half -Inf takes %.2fx", masked.perCall()/ours.perCall())
		}
		fmt.Fprintln(out)
	}
	if overMKL != nil {
		fmt.Fprintf(out, "Geometric mean over chains of MKL HA calls: %.2fx\n", geometricMean(overMKL))
	}
	return err
}

// halfMasked sets a random half of the first slice to -Inf.
func halfMasked(data []suite.Slice) []suite.Slice {
	r, x, masked := suite.Seeded(14), suite.View[uint16](data[0]), uint16(suite.Encode(data[0].Elem, -ir.Inf))
	for i := range x {
		if r.IntN(2) == 0 {
			x[i] = masked
		}
	}
	return data
}

// agree checks that another contender computes the same formula.
func agree(ours, other *contender, outputs []suite.Slice) error {
	results := func(c *contender) (all []uint64) {
		for _, s := range outputs {
			clear(s.Bytes)
		}
		c.repeat(1)
		for _, s := range outputs {
			bits := make([]uint64, s.Len())
			s.ReadBits(bits)
			all = append(all, bits...)
		}
		return all
	}
	e, want := outputs[0].Elem, results(ours)
	for i, bits := range results(other) {
		if a, b := suite.Decode(e, want[i]), suite.Decode(e, bits); !(math.Abs(a-b) <= math.Abs(a)/100+1e-6) {
			return fmt.Errorf("%s gives %v, but %s gives %v", ours.name, a, other.name, b)
		}
	}
	return nil
}

// negation does so little that memory limits it.
var negation = workload{name: "memory alone", elem: ir.Float64, inputs: []input{{"x", 0, 1}}, outputs: []string{"y"},
	program: expr.MustCompile(func(f *expr.Formula) { f.Output("y", expr.Neg(expr.Input[float64](f, "x"))) })}

// scaling times each formula on twice as many cores each time.
func scaling(o options, out io.Writer, n int) (err error) {
	var counts []int
	for cores := 1; cores < runtime.GOMAXPROCS(0); cores *= 2 {
		counts = append(counts, cores)
	}
	counts = append(counts, runtime.GOMAXPROCS(0))
	fmt.Fprintf(out, "\nFormulas by cores, %d elements: GB/s read and written, and parallel efficiency\n%-14s", n, "formula")
	for _, cores := range counts {
		fmt.Fprintf(out, "%13d", cores)
	}
	for _, w := range append(slices.Clone(o.formulas), negation) {
		fmt.Fprintf(out, "\n%-14s", w.name)
		var alone float64
		data := w.data(n)
		for _, cores := range counts {
			c := w.onCores(&err, data, cores)
			if race(4*o.budget, c); cores == 1 {
				alone = c.perCall()
			}
			fmt.Fprintf(out, "%8.1f%4.0f%%", float64(n*w.bytes())/c.perCall(), 100*alone/c.perCall()/float64(cores))
		}
	}
	fmt.Fprintln(out)
	return err
}
