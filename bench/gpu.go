package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
)

// runGPU compares the ways to offload by size, and then times every kernel on resident data.
func runGPU(o options, out io.Writer) error {
	dev, err := gpu.Open()
	if errors.Is(err, gpu.ErrNoDevice) {
		fmt.Fprintf(out, "\nNot timing a GPU. %v\n", err)
		return nil
	} else if err != nil {
		return err
	}
	defer dev.Close()
	fmt.Fprintf(out, "\ngpu: %s\n", dev.Info().Name)
	figures := bytes.NewBufferString("gpu: " + dev.Info().Name + "\n")
	for _, k := range o.offloaded {
		err = errors.Join(err, offload(o, out, figures, dev, k))
	}
	if o.svg != "" && err == nil {
		err = draw(o.svg, figures)
	}
	if o.resident > 0 {
		err = errors.Join(err, resident(o, out, dev))
	}
	if o.transfers {
		err = errors.Join(err, transfers(o, out, dev))
	}
	return err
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

// failing returns a contender that calls run, and keeps its first error in err.
func failing(name string, err *error, run func() error) *contender {
	return &contender{name: name, repeat: func(times int) {
		for i := 0; i < times && *err == nil; i++ {
			*err = run()
		}
	}}
}

func onAllCores(k suite.Kernel) func([]suite.Slice) {
	return func(args []suite.Slice) {
		n, cores := args[0].Len(), runtime.GOMAXPROCS(0)
		var group sync.WaitGroup
		for i := range cores {
			group.Go(func() { k.Vector(suite.Cut(args, n*i/cores, n*(i+1)/cores)) })
		}
		group.Wait()
	}
}

var offloadPaths = []string{"one-core", "all-cores", "gpu-host", "gpu-pinned", "gpu-resident"}

// offload also writes its figures in the benchmark format.
func offload(o options, out, figures io.Writer, dev *gpu.Device, k suite.Kernel) error {
	if !o.benchstat {
		fmt.Fprintf(out, "\n%s on %s, nanoseconds an element\n%10s", k.Title(), k.Type(), "n")
		for _, name := range offloadPaths {
			fmt.Fprintf(out, "%14s", name)
		}
		fmt.Fprintln(out, "  digest")
	}
	// winsFrom[[2]int{g, c}] is the size from which path g of the GPU always beats path c of the CPU.
	winsFrom := map[[2]int]int{}
	for _, n := range o.gpuSizes {
		paths, digest, err := offloadPathsAt(o, dev, k, n)
		if err != nil {
			return err
		}
		for g := 2; g < len(paths); g++ {
			for c := range 2 {
				if pair := [2]int{g, c}; paths[g].perCall() >= paths[c].perCall() {
					delete(winsFrom, pair)
				} else if winsFrom[pair] == 0 {
					winsFrom[pair] = n
				}
			}
		}
		printBenchmarks(figures, "Offload/"+k.Title(), k, n, paths...)
		if o.benchstat {
			printBenchmarks(out, "Offload/"+k.Title(), k, n, paths...)
			continue
		}
		fmt.Fprintf(out, "%10d", n)
		for _, c := range paths {
			fmt.Fprintf(out, "%14.4f", c.perCall()/float64(n))
		}
		fmt.Fprintln(out, " ", digest)
	}
	from := func(n int) string { return map[bool]string{true: fmt.Sprint("from ", n), false: "at no size"}[n > 0] }
	for g := 2; g < len(offloadPaths); g++ {
		fmt.Fprintf(out, "%s beats one core %s, and all cores %s\n", offloadPaths[g], from(winsFrom[[2]int{g, 0}]), from(winsFrom[[2]int{g, 1}]))
	}
	return nil
}

// offloadPathsAt times each of offloadPaths, and returns the digest that they all gave.
func offloadPathsAt(o options, dev *gpu.Device, k suite.Kernel, n int) (paths []*contender, digest string, err error) {
	args := o.arguments(k, n)
	paths = []*contender{{repeat: repeating(k.Vector, args)}, {repeat: repeating(onAllCores(k), args)}}
	race(o.budget, paths...)
	outputs := args[:len(k.Outputs())]
	digest = suite.Digest(outputs)
	for _, place := range []ongpu.Place{ongpu.Host, ongpu.Pinned, ongpu.Resident} {
		for _, s := range outputs {
			clear(s.Bytes)
		}
		call, err := ongpu.Bind(dev, k, args, place)
		if err != nil {
			return nil, "", err
		}
		paths = append(paths, failing("", &err, call.Run))
		race(o.budget, paths[len(paths)-1])
		if err = errors.Join(err, call.Close()); err != nil {
			return nil, "", err
		}
		if suite.Digest(outputs) != digest {
			return nil, "", fmt.Errorf("%s: the GPU disagrees with the CPU on %s data", k.Name, place)
		}
	}
	for i, c := range paths {
		c.name = offloadPaths[i]
	}
	return paths, digest, nil
}
