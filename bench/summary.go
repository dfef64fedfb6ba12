package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

const (
	summaryBudget   = 10 * time.Millisecond
	summaryFormulas = "Arithmetic,SwiGLU,BlackScholes,Normalize/3,SoftmaxBF16"
)

// summary prints one screen: the core functions, a few formulas, the GPU if there is one, and whether all agree.
func summary(out io.Writer) error {
	fmt.Fprintf(out, "cpu: %s\n", cpuid.CPU.BrandName)
	if err := errors.Join(summarizeFunctions(out), summarizeFormulas(out), withGPU(out, summarizeGPU)); err != nil {
		return err
	}
	fmt.Fprintln(out, "\nAll back ends gave the same bits. \"bench help\" lists the full reports.")
	return nil
}

func coreKernels(t ir.Elem) []suite.Kernel {
	kernels, _ := suite.Matching("core")
	return slices.DeleteFunc(kernels, func(k suite.Kernel) bool { return k.T != t })
}

func summarizeFunctions(out io.Writer) (err error) {
	o := functionOptions{levels: usableLevels(), inputs: typical, budget: summaryBudget}
	const n = 2048
	var columns []string
	for _, bits := range []string{"32", "64"} {
		for _, name := range slices.Concat([]string{"math"}, names(o.levels), []string{over("math")}) {
			columns = append(columns, name+":"+bits)
		}
	}
	g := newGrid(out, fmt.Sprintf("Functions on %d elements of float32 and float64: nanoseconds an element, and the speed over Go's math", n), "function", columns...)
	wide := coreKernels(ir.Float64)
	for i, narrow := range coreKernels(ir.Float32) {
		r := row{}
		for bits, k := range map[string]suite.Kernel{":32": narrow, ":64": wide[i]} {
			m := measure(o, k, n)
			for _, c := range append(m.ours, m.standard) {
				r[c.name+bits] = perElement(c.perCall() / n)
			}
			r[over("math")+bits] = ratio(m.standard.perCall() / m.ours[0].perCall())
			err = errors.Join(err, m.disagreement())
		}
		g.add(narrow.Title(), r)
	}
	g.foot("geometric mean", geometricMean)
	return err
}

func summarizeFormulas(out io.Writer) error {
	const n = 64 << 10
	workloads, mismatch := selected(workload.All(), summaryFormulas, workloadNames)
	levels := usableLevels()
	g := newGrid(out, fmt.Sprintf("Formulas on one core, %d elements: nanoseconds an element, and the speed over a Go loop", n), "formula",
		slices.Concat([]string{"Go"}, names(levels), []string{over("Go")})...)
	var failure error
	for d := range each(workloads, n) {
		var all []*contender
		for _, level := range levels {
			all = append(all, bound(&failure, d, level, 1))
		}
		want := d.Results(all[0].once)
		for _, c := range all[1:] {
			if !slices.EqualFunc(want, d.Results(c.once), slices.Equal) {
				mismatch = errors.Join(mismatch, fmt.Errorf("the back ends disagree on %s", d.Title()))
			}
		}
		plain := calling("Go", d.Loop())
		all = append(all, plain)
		mismatch = errors.Join(mismatch, raceChecked(summaryBudget, d, all...))
		r := row{over("Go"): ratio(plain.perCall() / all[0].perCall())}
		for _, c := range all {
			r[c.name] = perElement(c.perCall() / float64(d.N))
		}
		g.add(d.Title(), r)
	}
	return errors.Join(failure, mismatch)
}

func summarizeGPU(out io.Writer, dev *gpu.Device) error {
	const n = 4 << 20
	kernels, _ := selected(coreKernels(ir.Float32), "Exp,Pow", kernelNames)
	g := newGrid(out, fmt.Sprintf("float32 on %d elements: nanoseconds an element", n), "function", slices.Concat(cpuPaths, gpuPaths)...)
	for _, k := range kernels {
		paths, _, err := timePaths(summaryBudget, dev, k, n)
		if err != nil {
			return err
		}
		r := row{}
		for _, c := range paths {
			r[c.name] = cell{value: c.perCall() / n, format: "%.4f"}
		}
		g.add(k.Title(), r)
	}
	return nil
}

// withGPU makes a report on the first GPU, or says that there is none.
func withGPU(out io.Writer, report func(io.Writer, *gpu.Device) error) error {
	dev, err := gpu.Open()
	if errors.Is(err, gpu.ErrNoDevice) {
		fmt.Fprintf(out, "\nNot timing a GPU. %s\n", strings.ReplaceAll(err.Error(), "\n", "; "))
		return nil
	} else if err != nil {
		return err
	}
	defer dev.Close()
	fmt.Fprintf(out, "\ngpu: %s\n", dev.Info().Name)
	return report(out, dev)
}
