package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
)

type residentOptions struct {
	kernels   []suite.Kernel
	n         int
	budget    time.Duration
	benchstat bool
	count     int
}

// resident times each kernel beside a copy on the device, and beside CUDA's own function if nvcc is there.
func resident(f *flags, out io.Writer) error {
	var o residentOptions
	f.kernels(&o.kernels, suite.All(), ".*")
	declare(f, &o.n, "size", "128M", "the number of elements", readLength)
	f.budget(&o.budget)
	f.benchstat(&o.benchstat, &o.count)
	if err := f.parse(); err != nil {
		return err
	}
	o.n = (o.n + 7) &^ 7 // as CUDA's kernels take up to eight elements at once
	return withGPU(out, o.report)
}

func (o residentOptions) report(out io.Writer, dev *gpu.Device) error {
	vendor, err := peers.OpenCUDA(dev.Info(), o.kernels)
	if err != nil {
		fmt.Fprintf(out, "Not timing CUDA's math library: %v\n", err)
	}
	defer vendor.Close()
	fmt.Fprintf(out, "\nResident data, %d elements: GB/s read and written\n%-28s%-11s%9s%9s%9s%9s%9s\n", o.n,
		"function", "type", "devmath", "copy", "ratio", "CUDA", "ratio")
	var ratios []float64
	for _, k := range slices.Repeat(o.kernels, o.count) {
		contenders, bytes, err := residentContenders(o, dev, vendor, k)
		if err != nil {
			return err
		}
		if o.benchstat {
			printBenchmarks(out, "Resident/"+k.Title(), k.Type(), o.n, contenders...)
			continue
		}
		fmt.Fprintf(out, "%-28s%-11s%9.0f", k.Title(), k.Type(), bytes/contenders[0].perCall())
		for _, c := range contenders[1:] {
			fmt.Fprintf(out, "%9.0f%8.2fx", bytes/c.perCall(), c.perCall()/contenders[0].perCall())
		}
		if fmt.Fprintln(out); len(contenders) > 2 {
			ratios = append(ratios, contenders[2].perCall()/contenders[0].perCall())
		}
	}
	if ratios != nil {
		fmt.Fprintf(out, "Geometric mean over CUDA's math library: %.2fx; the least is %.2fx\n", geometricMean(ratios), slices.Min(ratios))
	}
	return nil
}

func residentContenders(o residentOptions, dev *gpu.Device, vendor *peers.CUDA, k suite.Kernel) (all []*contender, bytes float64, err error) {
	const run = 1 << 17 // which fills the buffers by repetition
	args := typical.arguments(k, min(run, o.n))
	call, err := ongpu.Tile(dev, k, args, o.n)
	if err != nil {
		return nil, 0, err
	}
	size := 0
	for _, p := range k.Slices()[min(k.Lines, 1):] {
		size += p.Elem.Size() * o.n
	}
	both, err := gpu.Alloc[uint8](dev, size)
	defer func() { err = errors.Join(err, call.Close(), both.Free()) }()
	all = []*contender{
		failing("gpu-resident", &err, call.Run),
		failing("copy", &err, func() error { return gpu.Copy(dev, both.Slice(0, size/2), both.Slice(size/2, size/2*2)) }),
	}
	if vendor.Has(k) && err == nil {
		var theirs *peers.CUDACall
		if theirs, err = vendor.Bind(k, args, o.n); err != nil {
			return nil, 0, err
		}
		defer theirs.Close()
		all = append(all, failing("CUDA", &err, theirs.Run))
	}
	race(o.budget, all...)
	return all, float64(size), err
}
