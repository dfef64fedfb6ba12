package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func formulasOnGPU(o options, out io.Writer) (err error) {
	auto := gpu.OpenAuto()
	defer auto.Close()
	if auto.Device() == nil {
		fmt.Fprintln(out, "\nNot timing formulas on a GPU: there is none.")
		return nil
	}
	fmt.Fprintf(out, "\ngpu: %s\n", auto.Device().Info().Name)
	for _, w := range o.formulas {
		if o.torch != nil {
			err = errors.Join(err, residentFormula(o, out, auto.Device(), w))
		}
		if o.auto != nil {
			err = errors.Join(err, automatic(o, out, auto, w))
		}
		runtime.GC()
	}
	return err
}

// automatic times the choice, once it has settled, against each side forced.
func automatic(o options, out io.Writer, auto *gpu.Auto, w workload) (err error) {
	fmt.Fprintf(out, "\n%s on Go slices: microseconds a run\n%10s%12s%12s%12s%13s  choice\n", w.name, "n", "CPU", "GPU", "auto", "over faster")
	longest := w.data(slices.Max(o.auto))
	for _, n := range o.auto {
		var choice gpu.Choice
		args := w.arguments(suite.Cut(longest, 0, n), onHost)
		on := func(side gpu.Side) *contender {
			return failing(side.String(), &err, func() (err error) {
				auto.Force(side)
				if choice, err = auto.Run(context.Background(), w.program, args...); err == nil {
					err = choice.Cause
				}
				return err
			})
		}
		cpu, device, either := on(gpu.CPU), on(gpu.GPU), on(gpu.Either)
		for either.repeat(1); err == nil && choice.Reason != gpu.Faster && choice.Reason != gpu.TooSmall; {
			either.repeat(1)
		}
		settled := choice
		// Each runs alone, as in a program: in turns, each would find the threads and caches as another left them.
		for _, c := range []*contender{either, cpu, device} {
			race(4*o.budget, c)
		}
		fmt.Fprintf(out, "%10d%12.2f%12.2f%12.2f%12.2fx  %v\n", n, cpu.perCall()/1e3, device.perCall()/1e3, either.perCall()/1e3,
			either.perCall()/min(cpu.perCall(), device.perCall()), settled)
	}
	return err
}

func residentFormula(o options, out io.Writer, dev *gpu.Device, w workload) error {
	var modes []string
	torch := map[string][]time.Duration{}
	if w.name == "BlackScholes" {
		for _, mode := range []string{"eager", "compile"} {
			if times, err := peers.TorchBlackScholes(mode, o.torch); err != nil {
				fmt.Fprintf(out, "Not timing PyTorch's %s mode: %v\n", mode, err)
			} else {
				modes, torch[mode] = append(modes, mode), times
			}
		}
	}
	fmt.Fprintf(out, "\n%s on resident data\n", w.name)
	for i, n := range o.torch {
		nanoseconds, err := timeResident(o, dev, w, n)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%10d%10.1f us%7.0f GB/s", n, nanoseconds/1e3, float64(n*w.bytes())/nanoseconds)
		for _, mode := range modes {
			theirs := float64(torch[mode][i])
			fmt.Fprintf(out, "   PyTorch %s %.1f us, %.2fx", mode, theirs/1e3, theirs/nanoseconds)
		}
		fmt.Fprintln(out)
	}
	return nil
}

// timeResident also checks the results against the CPU's.
func timeResident(o options, dev *gpu.Device, w workload, n int) (nanoseconds float64, err error) {
	data := w.data(n)
	var finishers []func() error
	args := w.arguments(data, func(name string, s suite.Slice) expr.Arg {
		arg, finish := ir.ByWidth(s.Elem.Width(), upload[num.BFloat16], upload[float64])(dev, name, s)
		finishers = append(finishers, finish)
		return arg
	})
	c := failing(w.name, &err, func() error { return gpu.Run(context.Background(), dev, w.program, args...) })
	race(4*o.budget, c)
	for _, finish := range finishers {
		err = errors.Join(err, finish())
	}
	digest := suite.Digest(data[len(w.inputs):])
	if w.onCores(&err, data, runtime.GOMAXPROCS(0)).repeat(1); err == nil && suite.Digest(data[len(w.inputs):]) != digest {
		err = fmt.Errorf("%s: the GPU disagrees with the CPU", w.name)
	}
	return c.perCall(), err
}

// upload returns a slice as a buffer, and what copies that back and frees it.
func upload[T gpu.Element](dev *gpu.Device, name string, s suite.Slice) (expr.Arg, func() error) {
	b, err := gpu.Upload(dev, suite.View[T](s))
	return gpu.Bind(name, b), func() error { return errors.Join(err, gpu.Copy(dev, gpu.Host(suite.View[T](s)), b), b.Free()) }
}
