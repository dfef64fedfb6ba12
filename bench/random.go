package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/vecmath"
)

// randomNumbers times each generator of vecmath beside the loop that fills the same slice from math/rand/v2's PCG.
func randomNumbers(f *flags, out io.Writer) error {
	var (
		sizes  []int
		budget time.Duration
	)
	f.sizes(&sizes, "4K")
	f.budget(&budget)
	if err := f.parse(); err != nil {
		return err
	}
	printMachine(out)
	for _, n := range sizes {
		columns := []string{"math/rand/v2"}
		for _, level := range isa.Available() {
			columns = append(columns, level.String())
		}
		g := newGrid(out, fmt.Sprintf("Random numbers, %d a call: nanoseconds an element, on one core", n), "function", append(columns, "speed-up")...)
		for _, c := range randomCases(n) {
			all := []*contender{calling("math/rand/v2", c.standard)}
			for _, level := range isa.Available() {
				all = append(all, calling(level.String(), c.ours).on(level))
			}
			race(budget, all...)
			r := row{"speed-up": ratio(all[0].perCall() / all[len(all)-1].perCall())}
			for _, c := range all {
				r[c.name] = perElement(c.perCall() / float64(n))
			}
			g.add(c.name, r)
		}
	}
	return nil
}

type randomCase struct {
	name           string
	ours, standard func()
}

func randomCases(n int) []randomCase {
	const seed, offset = 1, 0
	source := rand.NewPCG(seed, 0)
	r := rand.New(source)
	words, pairs, singles, doubles := make([]uint32, n), make([]uint64, (n+1)/2), make([]float32, n), make([]float64, n)
	return []randomCase{
		// PCG at its best: called directly, and with all 64 of its bits kept.
		{"RandomBits", func() { vecmath.RandomBits(words, seed, offset) }, func() {
			for i := range pairs {
				pairs[i] = source.Uint64()
			}
		}},
		{"Uniform float32", func() { vecmath.Uniform(singles, seed, offset) }, func() {
			for i := range singles {
				singles[i] = r.Float32()
			}
		}},
		{"Uniform float64", func() { vecmath.Uniform(doubles, seed, offset) }, func() {
			for i := range doubles {
				doubles[i] = r.Float64()
			}
		}},
		{"Normal float32", func() { vecmath.Normal(singles, seed, offset) }, func() {
			for i := range singles {
				singles[i] = float32(r.NormFloat64())
			}
		}},
		{"Normal float64", func() { vecmath.Normal(doubles, seed, offset) }, func() {
			for i := range doubles {
				doubles[i] = r.NormFloat64()
			}
		}},
	}
}
