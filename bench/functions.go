package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

type functionOptions struct {
	kernels   []suite.Kernel
	sizes     []int
	levels    []isa.Level // the peers run on the first
	inputs    inputs
	peers     string // their folder
	budget    time.Duration
	benchstat bool
	count     int
}

// A result is one row of the table.
type result struct {
	suite.Kernel
	n              int
	standard, copy *contender // the first may be nil
	ours, peers    []*contender
	digest         string
}

const digestsDiffer = "DIFFER"

func (r result) disagreement() error {
	if r.digest == digestsDiffer {
		return fmt.Errorf("the back ends disagree on %s", r.Name)
	}
	return nil
}

// functions times each function on each back end, and checks that all give the same bits.
func functions(f *flags, out io.Writer) (err error) {
	var o functionOptions
	f.kernels(&o.kernels, suite.All(), ".*")
	f.sizes(&o.sizes, "2048")
	f.levels(&o.levels, usableLevels())
	f.inputs(&o.inputs)
	declare(f, &o.inputs.offset, "offset", "0", "start the slices this many elements after a cache line", between(0, 4096))
	f.peers(&o.peers)
	f.budget(&o.budget)
	f.benchstat(&o.benchstat, &o.count)
	if err := f.parse(); err != nil {
		return err
	}
	if err := kernelsFit(o.kernels, o.sizes); err != nil {
		return err
	}
	table := newTable(o, out)
	for _, n := range slices.Repeat(o.sizes, o.count) {
		for _, k := range o.kernels {
			r := measure(o, k, n)
			table.add(r)
			err = errors.Join(err, r.disagreement())
		}
		table.summarize()
	}
	return err
}

func measure(o functionOptions, k suite.Kernel, n int) result {
	args := o.inputs.arguments(k, n)
	r := result{Kernel: k, n: n}
	for _, level := range o.levels {
		c := &contender{name: level.String(), repeat: func(times int) { suite.On(level, func() { k.Repeat(args, times) }) }}
		r.ours = append(r.ours, c)
		c.once()
		if digest := suite.Digest(args[:len(k.Outputs())]); r.digest == "" {
			r.digest = digest
		} else if digest != r.digest {
			r.digest = digestsDiffer
		}
	}
	if o.peers != "" {
		for _, p := range peers.For(k, o.levels[0], o.peers) {
			r.peers = append(r.peers, &contender{name: p.Name, repeat: func(times int) { p.Repeat(args, times) }})
		}
	}
	r.copy = &contender{name: "copy", repeat: copySameBytes(args)}
	all := slices.Concat(r.ours, r.peers, []*contender{r.copy})
	if loop := standard(k); loop != nil {
		r.standard = &contender{name: "math", repeat: repeating(loop, args)}
		all = append(all, r.standard)
	}
	race(o.budget, all...)
	return r
}

// copySameBytes returns a copy that reads and writes as many bytes in all as the function does.
func copySameBytes(args []suite.Slice) func(times int) {
	total := 0
	for _, s := range args {
		total += len(s.Bytes)
	}
	to, from := suite.NewSlice(ir.Bool, total/2).Bytes, suite.NewSlice(ir.Bool, total/2).Bytes
	copy(from, args[len(args)-1].Bytes)
	copy(from[len(from)/2:], from) // untouched pages would all be one page of zeros
	return func(times int) {
		for range times {
			copy(to, from)
		}
	}
}
