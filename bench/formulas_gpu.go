package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/num"
)

type gpuFormulaOptions struct {
	workloads []*workload.Workload
	sizes     []int
	budget    time.Duration
}

func (o *gpuFormulaOptions) parse(f *flags, sizes string) error {
	f.workloads(&o.workloads, "BlackScholes,GELU,SoftmaxBF16,GreatCircle")
	f.sizes(&o.sizes, sizes)
	f.budget(&o.budget)
	if err := f.parse(); err != nil {
		return err
	}
	return errors.Join(holdRows(o.workloads, o.sizes), workloadsFit(o.workloads, o.sizes))
}

// bySize yields the data of a workload at each size that holds a row.
func (o gpuFormulaOptions) bySize(w *workload.Workload) iter.Seq[*workload.Data] {
	return func(yield func(*workload.Data) bool) {
		for _, n := range o.sizes {
			for d := range each([]*workload.Workload{w}, n) {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// automatic times the choice of a gpu.Auto, once it has settled, against each side forced.
func automatic(f *flags, out io.Writer) error {
	var o gpuFormulaOptions
	if err := o.parse(f, "1K,16K,256K,1M,4M,16M,64M"); err != nil {
		return err
	}
	auto := gpu.OpenAuto()
	defer auto.Close()
	if auto.Device() == nil {
		fmt.Fprintln(out, "Not timing the automatic choice: there is no GPU.")
		return nil
	}
	fmt.Fprintf(out, "gpu: %s\n", auto.Device().Info().Name)
	for _, w := range o.workloads {
		fmt.Fprintf(out, "\n%s on Go slices: microseconds a run\n%10s%12s%12s%12s%13s  choice\n", w.Title(), "n", "CPU", "GPU", "auto", "over faster")
		program := w.Compile()
		for d := range o.bySize(w) {
			if err := timeChoice(o.budget, out, auto, program, d); err != nil {
				return err
			}
		}
	}
	return nil
}

func timeChoice(budget time.Duration, out io.Writer, auto *gpu.Auto, program *expr.Program, d *workload.Data) (err error) {
	var choice gpu.Choice
	args := d.Arguments()
	on := func(side gpu.Side) *contender {
		return failing(side.String(), &err, func() (err error) {
			auto.Force(side)
			if choice, err = auto.Run(context.Background(), program, args...); err == nil {
				err = choice.Cause
			}
			return err
		})
	}
	cpu, device, either := on(gpu.CPU), on(gpu.GPU), on(gpu.Either)
	for either.once(); err == nil && choice.Reason != gpu.Faster && choice.Reason != gpu.TooSmall; {
		either.once()
	}
	settled := choice
	// Each runs alone, as in a program: in turns, each would find the threads and caches as another left them.
	for _, c := range []*contender{either, cpu, device} {
		race(4*budget, c)
	}
	fmt.Fprintf(out, "%10d%12.2f%12.2f%12.2f%12.2fx  %v\n", d.N, cpu.perCall()/1e3, device.perCall()/1e3, either.perCall()/1e3,
		either.perCall()/min(cpu.perCall(), device.perCall()), settled)
	return err
}

// torch times formulas on resident data, beside PyTorch's eager and compiled modes where package peers has those.
func torch(f *flags, out io.Writer) error {
	var o gpuFormulaOptions
	if err := o.parse(f, "4K,16M"); err != nil {
		return err
	}
	return withGPU(out, func(out io.Writer, dev *gpu.Device) (err error) {
		for _, w := range o.workloads {
			err = errors.Join(err, residentFormula(o, out, dev, w))
		}
		return err
	})
}

func residentFormula(o gpuFormulaOptions, out io.Writer, dev *gpu.Device, w *workload.Workload) error {
	var modes []string
	theirTimes := map[string][]time.Duration{}
	if w.Name == peers.TorchWorkload {
		for _, mode := range []string{"eager", "compile"} {
			if times, err := peers.TorchBlackScholes(mode, o.sizes); err != nil {
				fmt.Fprintf(out, "Not timing PyTorch's %s mode: %v\n", mode, err)
			} else {
				modes, theirTimes[mode] = append(modes, mode), times
			}
		}
	}
	fmt.Fprintf(out, "\n%s on resident data\n", w.Title())
	for d := range o.bySize(w) {
		nanoseconds, err := timeResident(o.budget, dev, d)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%10d%10.1f us%7.0f GB/s", d.N, nanoseconds/1e3, float64(d.Traffic(d.N))/nanoseconds)
		for _, mode := range modes {
			theirs := float64(theirTimes[mode][slices.Index(o.sizes, d.N)])
			fmt.Fprintf(out, "   PyTorch %s %.1f us, %.2fx", mode, theirs/1e3, theirs/nanoseconds)
		}
		fmt.Fprintln(out)
	}
	return nil
}

// timeResident first checks the results of one run against the CPU's.
func timeResident(budget time.Duration, dev *gpu.Device, d *workload.Data) (nanoseconds float64, err error) {
	var buffers []buffer
	for _, s := range d.Slices {
		b, err := upload(dev, s)
		if err != nil {
			return 0, err
		}
		defer b.free()
		buffers = append(buffers, b)
	}
	program, args := d.Compile(), d.ArgumentsFrom(func(name string, array int) expr.Arg { return buffers[array].bind(name) })
	c := failing(d.Name, &err, func() error { return gpu.Run(context.Background(), dev, program, args...) })

	bound(&err, d, isa.Active, runtime.GOMAXPROCS(0)).once()
	want := suite.Digest(d.Slices)
	c.once()
	for _, b := range buffers {
		err = errors.Join(err, b.download())
	}
	if err == nil && suite.Digest(d.Slices) != want {
		err = fmt.Errorf("%s: the GPU disagrees with the CPU", d.Title())
	}
	race(4*budget, c)
	return c.perCall(), err
}

// A buffer is a copy of a slice on the GPU, of any element type.
type buffer struct {
	bind           func(name string) expr.Arg
	download, free func() error
}

func upload(dev *gpu.Device, s suite.Slice) (buffer, error) {
	switch s.Elem {
	case ir.Float64:
		return uploadAs(dev, suite.View[float64](s))
	case ir.Float32:
		return uploadAs(dev, suite.View[float32](s))
	}
	return uploadAs(dev, suite.View[num.BFloat16](s))
}

func uploadAs[T gpu.Element](dev *gpu.Device, s []T) (buffer, error) {
	b, err := gpu.Upload(dev, s)
	return buffer{
		bind:     func(name string) expr.Arg { return gpu.Bind(name, b) },
		download: func() error { return gpu.Copy(dev, gpu.Host(s), b) },
		free:     func() error { return b.Free() },
	}, err
}
