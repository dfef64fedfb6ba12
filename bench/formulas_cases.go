package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/native"
)

// warmUp is long enough for a run to earn the native code that Bind does not make: that of an unbound program, and that for NaNs.
const warmUp = 60 * time.Millisecond

// compileTimes times Compile and Bind of each formula, once: a second program would share the code of the first.
func (s *study) compileTimes(sizes []int) (err error) {
	g := newGrid(s.out, "Compiling and binding a new program: milliseconds", "formula", names(s.levels)...)
	all := map[string][]float64{}
	for d := range each(s.workloads, sizes[0]) {
		r := row{}
		for _, level := range s.levels {
			start := time.Now()
			bound(&err, d, level, 1)
			milliseconds := time.Since(start).Seconds() * 1e3
			r[level.String()], all[level.String()] = precise(milliseconds), append(all[level.String()], milliseconds)
		}
		g.add(d.Title(), r)
	}
	medians := row{}
	for level, times := range all {
		slices.Sort(times)
		medians[level] = precise(times[len(times)/2])
	}
	g.add("median", medians)
	return err
}

// shortRows times each row-wise formula of float32 on every short row length, beside the Go loop.
func (s *study) shortRows(sizes []int) error {
	lengths := []int{2, 3, 4, 5, 8, 12, 16, 24, 32, 48, 64}
	var columns []string
	for _, length := range lengths {
		columns = append(columns, strconv.Itoa(length))
	}
	rowWise := slices.DeleteFunc(slices.Clone(s.workloads), func(w *workload.Workload) bool { return w.Columns == 0 || w.Elem != ir.Float32 })
	slices.SortFunc(rowWise, func(a, b *workload.Workload) int { return strings.Compare(a.Name, b.Name) })
	rowWise = slices.CompactFunc(rowWise, func(a, b *workload.Workload) bool { return a.Name == b.Name })

	var failure, mismatch error
	for _, n := range sizes {
		for _, level := range s.levels {
			g := newGrid(s.out, fmt.Sprintf("Short rows on %v, %d elements: speed over the Go loop, by the length of a row", level, n), "formula", columns...)
			var all []float64
			for _, w := range rowWise {
				var variants []*workload.Workload
				for _, length := range lengths {
					variants = append(variants, w.OnRows(length))
				}
				r := row{}
				for d := range each(variants, n) {
					ours, plain := bound(&failure, d, level, 1), calling("Go", d.Loop())
					mismatch = errors.Join(mismatch, raceChecked(s.budget, d, ours, plain))
					all = append(all, plain.perCall()/ours.perCall())
					r[strconv.Itoa(d.Columns)] = ratio(plain.perCall() / ours.perCall())
				}
				g.add(w.Name, r)
			}
			if g.summarize(); all != nil {
				fmt.Fprintf(s.out, "Over all lengths the geometric mean is %.2fx, and the least %.2fx.\n", geometricMean(all), slices.Min(all))
			}
		}
	}
	return errors.Join(failure, mismatch)
}

// unusualInputs times each formula with a few NaNs among its inputs, and a softmax with half of them masked.
func (s *study) unusualInputs(sizes []int) (err error) {
	var columns []string
	for _, level := range names(s.levels) {
		columns = append(columns, level+" NaN", level+" -Inf")
	}
	for _, n := range sizes {
		g := newGrid(s.out, fmt.Sprintf("Time over the usual, %d elements, when 1%% of each input is NaN, or half is -Inf", n), "formula", columns...)
		for d := range each(s.workloads, n) {
			r := row{}
			compare := func(name string, value, share float64) {
				unusual := d.NewData(n)
				unusual.Sprinkle(value, share)
				for _, level := range s.levels {
					a, b := bound(&err, d, level, 1), bound(&err, unusual, level, 1)
					race(warmUp, b)
					race(s.budget, a, b)
					r[level.String()+" "+name] = ratio(b.perCall() / a.perCall())
				}
			}
			if compare("NaN", math.NaN(), 0.01); d.Maskable {
				compare("-Inf", math.Inf(-1), 0.5)
			}
			g.add(d.Title(), r)
		}
		g.foot("geometric mean", geometricMean)
		g.foot("most", slices.Max[[]float64])
	}
	return err
}

// calls times runs on so few elements that checks and dispatch are most of the time.
func (s *study) calls(sizes []int) (err error) {
	level := s.levels[0]
	for _, n := range sizes {
		g := newGrid(s.out, fmt.Sprintf("A run on %d elements, on %v: nanoseconds", n, level), "formula", "bound", "unbound", "Go")
		for d := range each(s.workloads, n) {
			program, args := d.Compile(), d.Arguments()
			once := bound(&err, d, level, 1)
			always := failing("", &err, func() error { return program.Run(context.Background(), args...) }).on(level)
			plain := calling("Go", d.Loop())
			race(warmUp, always)
			race(s.budget, once, always, plain)
			g.add(d.Title(), row{"bound": figure(once.perCall()), "unbound": figure(always.perCall()), "Go": figure(plain.perCall())})
		}
	}
	return err
}

// tiles times formulas without native code, beside the same steps as calls of vecmath.
func (s *study) tiles(sizes []int) error {
	defer native.Disabled.Store(native.Disabled.Swap(true))
	var columns []string
	for _, level := range names(s.levels) {
		columns = append(columns, level, "calls "+level, over("calls "+level))
	}
	var failure, mismatch error
	for _, n := range sizes {
		title := fmt.Sprintf("Tiles, with no native code, %d elements: nanoseconds an element, and the speed over a chain of vecmath calls", n)
		g := newGrid(s.out, title, "formula", columns...)
		for d := range each(s.workloads, n) {
			chain := d.Chain()
			if chain == nil {
				continue
			}
			r := row{}
			for _, level := range s.levels {
				ours, calls := bound(&failure, d, level, 1), calling("calls "+level.String(), chain).on(level)
				mismatch = errors.Join(mismatch, raceChecked(s.budget, d, ours, calls))
				r[ours.name] = perElement(ours.perCall() / float64(d.N))
				r.addPeer(calls.name, calls.perCall()/float64(d.N), ours.perCall()/float64(d.N))
			}
			g.add(d.Title(), r)
		}
		g.summarize()
	}
	return errors.Join(failure, mismatch)
}
