package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/devmath-go/devmath/bench/neon"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// estimateNEON prints the cycles that llvm-mca expects each NEON kernel to take.
func estimateNEON(f *flags, out io.Writer) error {
	var kernels []suite.Kernel
	var cores []string
	f.kernels(&kernels, suite.All(), "core")
	declare(f, &cores, "cores", "neoverse-n1,neoverse-v2", "the cores to model, as llvm-mca names them", listOf(neon.CheckCore))
	if err := f.parse(); err != nil {
		return err
	}
	loops, err := neon.Loops()
	if err != nil {
		return err
	}
	kernels = slices.DeleteFunc(kernels, func(k suite.Kernel) bool { return loops[k.Name] == nil })
	if len(kernels) == 0 {
		return fmt.Errorf("-run: each of those functions is made of others, and has no kernel of its own")
	}

	g := newGrid(out, "Estimated cycles an element", "kernel", cores...)
	all := map[string][]float64{}
	for _, k := range kernels {
		r := row{}
		for _, core := range cores {
			cycles, err := loops[k.Name].CyclesPerElement(core)
			if err != nil {
				return err
			}
			r[core], all[core] = precise(cycles), append(all[core], cycles)
		}
		g.add(k.Name, r)
	}
	means := row{}
	for core, cycles := range all {
		means[core] = precise(geometricMean(cycles))
	}
	g.add("geometric mean", means)
	return nil
}
