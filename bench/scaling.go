package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// inParallel gives each of so many goroutines its share of n items, and waits for them.
func inParallel(cores, n int, do func(from, to int)) {
	share := func(i int) int { return int(int64(n) * int64(i) / int64(cores)) }
	var group sync.WaitGroup
	for i := range cores {
		group.Go(func() { do(share(i), share(i+1)) })
	}
	group.Wait()
}

// rateApart returns the bytes a nanosecond of goroutines that share nothing: each runs its own call, on its own part of the
// data, as often as it can. It shows how far the machine itself scales, as its cores may share execution units, a clock and memory.
func (s *study) rateApart(err *error, d *workload.Data, cores int) (rate float64) {
	calls, rates, faults := make([]*expr.Call, cores), make([]float64, cores), make([]error, cores)
	suite.On(s.levels[0], func() {
		for i := range calls {
			calls[i], faults[i] = d.Compile().Bind(append(d.NewData(d.N/cores).Arguments(), expr.Cores(1))...)
		}
		inParallel(cores, cores, func(i, _ int) {
			start, runs := time.Now(), 0
			for ; faults[i] == nil && (runs == 0 || time.Since(start) < 4*s.budget); runs++ {
				faults[i] = calls[i].Run(context.Background())
			}
			rates[i] = float64(runs) * float64(d.Traffic(d.Fit(d.N/cores))) / float64(time.Since(start))
		})
	})
	*err = errors.Join(*err, errors.Join(faults...))
	for _, r := range rates {
		rate += r
	}
	return rate
}

// scaling times each formula on twice as many cores each time, and on all of them beside a copy of as many bytes.
func (s *study) scaling(sizes []int) (err error) {
	all := runtime.GOMAXPROCS(0)
	var counts []int
	var columns []string
	for cores := 1; cores < 2*all; cores *= 2 {
		counts, columns = append(counts, min(cores, all)), append(columns, strconv.Itoa(min(cores, all)))
	}
	for _, n := range sizes {
		title := fmt.Sprintf("Formulas by cores, %d elements, on %v: GB/s read and written. The limit is the lesser of perfect scaling and a parallel copy.\n"+
			"Apart is the efficiency of goroutines that share nothing, which is what the machine allows", n, s.levels[0])
		g := newGrid(s.out, title, "formula", slices.Concat(columns, []string{"efficiency", "apart", "copy", "of the limit"})...)
		most := 0
		for _, w := range s.workloads {
			most = max(most, w.Traffic(w.Fit(n)))
		}
		from, to := bytes.Repeat([]byte{1}, most/2), make([]byte, most/2)
		// Each runs alone, as in a program: in turns, each would find the threads and caches as another left them.
		rate := func(c *contender, traffic int) float64 {
			race(4*s.budget, c)
			return float64(traffic) / c.perCall()
		}
		copyRate := func(cores, traffic int) float64 {
			return rate(calling("copy", func() { inParallel(cores, traffic/2, func(i, j int) { copy(to[i:j], from[i:j]) }) }), traffic)
		}

		for d := range each(s.workloads, n) {
			r, traffic := row{}, d.Traffic(d.N)
			var rates []float64
			for i, cores := range counts {
				rates = append(rates, rate(bound(&err, d, s.levels[0], cores), traffic))
				r[columns[i]] = figure(rates[i])
			}
			achieved, perfect, memory := rates[len(rates)-1], rates[0]*float64(all), copyRate(all, traffic)
			r["efficiency"], r["copy"], r["of the limit"] = percent(achieved/perfect), figure(memory), ratio(achieved/min(perfect, memory))
			if d.Fit(d.N/all) > 0 {
				r["apart"] = percent(s.rateApart(&err, d, all) / perfect)
			}
			g.add(d.Title(), r)
		}
		g.summarize()
		r := row{}
		for i, cores := range counts {
			r[columns[i]] = figure(copyRate(cores, most))
		}
		g.add("a copy", r)
	}
	return err
}
