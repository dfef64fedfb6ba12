package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// A result is one row of the table.
type result struct {
	suite.Kernel
	n              int
	standard, copy *contender // the first may be nil
	ours, peers    []*contender
	digest         string
}

const digestsDiffer = "DIFFER"

func runCPU(o options, out io.Writer) (err error) {
	table := newTable(o, out)
	for _, n := range o.sizes {
		for _, k := range o.kernels {
			r := measure(o, k, n)
			if r.digest == digestsDiffer {
				err = errors.Join(err, fmt.Errorf("the back ends disagree on %s", k.Name))
			}
			table.add(r)
		}
		table.summarize()
	}
	return err
}

func measure(o options, k suite.Kernel, n int) result {
	args := o.arguments(k, n)
	r := result{Kernel: k, n: n}
	for _, level := range o.levels {
		c := &contender{name: level.String(), repeat: func(times int) { suite.On(level, func() { k.Repeat(args, times) }) }}
		r.ours = append(r.ours, c)
		c.repeat(1)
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
