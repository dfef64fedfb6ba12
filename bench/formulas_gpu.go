package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
)

type gpuFormulaOptions struct {
	workloads []*workload.Workload
	sizes     []int
	budget    time.Duration
}

func (o *gpuFormulaOptions) parse(f *flags, formulas, sizes string) error {
	f.workloads(&o.workloads, slices.Concat(workload.Folds(), workload.All()), formulas)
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
	if err := o.parse(f, "BlackScholes,GELU,SoftmaxBF16,GreatCircle", "1K,16K,256K,1M,4M,16M,64M"); err != nil {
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
