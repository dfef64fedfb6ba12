package main

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// transfers times Exp on 1 GiB of host memory, beside the plain ways to do that and the limit of the bus.
func transfers(f *flags, out io.Writer) error {
	var budget time.Duration
	f.budget(&budget)
	if err := f.parse(); err != nil {
		return err
	}
	return withGPU(out, func(out io.Writer, dev *gpu.Device) error { return timeTransfers(budget, out, dev) })
}

func timeTransfers(budget time.Duration, out io.Writer, dev *gpu.Device) (err error) {
	const bytes = 1 << 30
	kernels, _ := suite.Matching("Exp")
	k := kernels[0]
	args := typical.arguments(k, bytes/k.T.Size())
	dst, x := suite.View[float32](args[0]), suite.View[float32](args[1])
	plain, err := peers.OpenBus(dev.Info(), k, args)
	if err != nil {
		return err
	}
	defer plain.Close()
	exp := func() error { return gpu.Exp(dev, gpu.Host(dst), gpu.Host(x)) }
	report := func(ours *contender, others ...*contender) {
		fmt.Fprintf(out, "%-44s%6.1f\n", ours.name, bytes/ours.perCall())
		for _, c := range others {
			fmt.Fprintf(out, "  %-42s%6.1f   devmath is %.2fx\n", c.name, bytes/c.perCall(), c.perCall()/ours.perCall())
		}
	}

	fmt.Fprintln(out, "\nExp on 1 GiB of float32: GB/s of input")
	pageable := []*contender{failing("Go slices", &err, exp), failing("a plain copy, launch and copy back", &err, plain.RoundTrip)}
	race(50*budget, pageable...)
	if best, problem := peers.TorchRoundTrip(len(x)); problem == nil {
		pageable = append(pageable, &contender{name: "PyTorch, from pageable memory and back", times: 1, best: best})
	} else {
		fmt.Fprintf(out, "Not timing PyTorch: %v\n", problem)
	}
	report(pageable[0], pageable[1:]...)

	for _, s := range [][]float32{dst, x} {
		p, problem := gpu.Pin(dev, s)
		defer p.Unpin()
		err = errors.Join(err, problem)
	}
	pinned := []*contender{failing("pinned slices", &err, exp), failing("the bus, both ways at once", &err, plain.BothWays)}
	race(50*budget, pinned...)
	report(pinned[0], pinned[1])
	return err
}
