package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
)

// The ways to compute a function, in the order in which timePaths returns them.
var (
	cpuPaths = []string{"one-core", "all-cores"}
	gpuPaths = []string{"gpu-host", "gpu-pinned", "gpu-resident"}
)

type offloadOptions struct {
	kernels   []suite.Kernel
	formulas  []*workload.Workload
	sizes     []int
	budget    time.Duration
	benchstat bool
	count     int
}

// offload compares the ways to use a GPU with the CPU, by size.
func offload(f *flags, out io.Writer) error {
	var o offloadOptions
	hasScalar := func(k suite.Kernel) bool { return len(k.Slices()) < len(k.Params) }
	f.kernels(&o.kernels, slices.DeleteFunc(suite.Elementwise(), hasScalar), "Pow")
	declare(f, &o.formulas, "formulas", "", "formulas to time in place of the functions, as for the command formulas", func(list string) ([]*workload.Workload, error) {
		if list == "" {
			return nil, nil
		}
		return selected(workload.All(), list, workloadNames)
	})
	f.sizes(&o.sizes, "1K,4K,16K,64K,256K,1M,4M,16M,64M")
	f.budget(&o.budget)
	f.benchstat(&o.benchstat, &o.count)
	svg := f.String("svg", "", "draw the figures in this `file`")
	if err := f.parse(); err != nil {
		return err
	}
	if err := errors.Join(kernelsFit(o.kernels, o.sizes), workloadsFit(o.formulas, o.sizes)); err != nil {
		return err
	}
	return withGPU(out, func(out io.Writer, dev *gpu.Device) error {
		figures := bytes.NewBufferString("gpu: " + dev.Info().Name + "\n")
		for _, s := range slices.Repeat(o.subjects(dev), o.count) {
			if err := offloadBySize(o, out, figures, s); err != nil {
				return err
			}
		}
		if *svg != "" {
			return draw(*svg, figures)
		}
		return nil
	})
}

// A subject is a function or a formula, which can be timed on every path.
type subject struct {
	title, typeName string
	time            func(n int) (paths []*contender, digest string, err error)
}

func (o offloadOptions) subjects(dev *gpu.Device) (all []subject) {
	for _, w := range o.formulas {
		all = append(all, subject{w.Name, strings.TrimPrefix(string(w.Elem), "num."), func(n int) ([]*contender, string, error) {
			return timeFormulaPaths(o.budget, dev, w.NewData(max(n, w.Columns)))
		}})
	}
	if all != nil {
		return all
	}
	for _, k := range o.kernels {
		all = append(all, subject{k.Title(), k.Type(), func(n int) ([]*contender, string, error) { return timePaths(o.budget, dev, k, n) }})
	}
	return all
}

// draw runs the chart program, which is a module of its own to keep its libraries out of ours.
func draw(path string, figures io.Reader) error {
	chart := exec.Command("go", "run", "-C", "bench/extras", "./chart")
	chart.Stdin, chart.Stderr = figures, os.Stderr
	svg, err := chart.Output()
	if err != nil {
		return fmt.Errorf("drawing, from the root of the module: %w", err)
	}
	return os.WriteFile(path, svg, 0o666)
}

// offloadBySize prints the table of one subject, and also writes its figures in the benchmark format.
func offloadBySize(o offloadOptions, out, figures io.Writer, s subject) error {
	if !o.benchstat {
		fmt.Fprintf(out, "\n%s on %s, nanoseconds an element\n%10s", s.title, s.typeName, "n")
		for _, name := range slices.Concat(cpuPaths, gpuPaths) {
			fmt.Fprintf(out, "%14s", name)
		}
		fmt.Fprintln(out, "  digest")
	}
	var bySize [][]*contender
	for _, n := range o.sizes {
		paths, digest, err := s.time(n)
		if err != nil {
			return err
		}
		bySize = append(bySize, paths)
		printBenchmarks(figures, "Offload/"+s.title, s.typeName, n, paths...)
		if o.benchstat {
			printBenchmarks(out, "Offload/"+s.title, s.typeName, n, paths...)
			continue
		}
		fmt.Fprintf(out, "%10d", n)
		for _, c := range paths {
			fmt.Fprintf(out, "%14.4f", c.perCall()/float64(n))
		}
		fmt.Fprintln(out, " ", digest)
	}

	// winsFrom names the size from which one path always beats another.
	winsFrom := func(winner, loser int) string {
		from := "at no size"
		for i := len(bySize) - 1; i >= 0 && bySize[i][winner].perCall() < bySize[i][loser].perCall(); i-- {
			from = fmt.Sprint("from ", o.sizes[i])
		}
		return from
	}
	const oneCore, allCores = 0, 1
	for i, name := range gpuPaths {
		path := len(cpuPaths) + i
		fmt.Fprintf(out, "%s beats one core %s, and all cores %s\n", name, winsFrom(path, oneCore), winsFrom(path, allCores))
	}
	return nil
}

// timePaths times each of cpuPaths and gpuPaths, and returns the digest that they all gave.
func timePaths(budget time.Duration, dev *gpu.Device, k suite.Kernel, n int) (paths []*contender, digest string, err error) {
	args := typical.arguments(k, n)
	paths = []*contender{
		calling(cpuPaths[0], func() { k.Vector(args) }),
		calling(cpuPaths[1], func() { inParallel(runtime.GOMAXPROCS(0), n, func(i, j int) { k.Vector(suite.Cut(args, i, j)) }) }),
	}
	race(budget, paths...)
	outputs := args[:len(k.Outputs())]
	digest = suite.Digest(outputs)
	for i, place := range []ongpu.Place{ongpu.Host, ongpu.Pinned, ongpu.Resident} {
		for _, s := range outputs {
			clear(s.Bytes)
		}
		call, err := ongpu.Bind(dev, k, args, place)
		if err != nil {
			return nil, "", err
		}
		c := failing(gpuPaths[i], &err, call.Run)
		race(budget, c)
		if err = errors.Join(err, call.Close()); err != nil {
			return nil, "", err
		}
		if suite.Digest(outputs) != digest {
			return nil, "", fmt.Errorf("%s: the GPU disagrees with the CPU on %s data", k.Name, place)
		}
		paths = append(paths, c)
	}
	return paths, digest, nil
}
