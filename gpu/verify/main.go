// Verify checks that a GPU returns the CPU's bits: for all 2**32 inputs of each
// float32 function of one argument, and for 2**27 mixed inputs of every other.
// It also runs random formulas, which between them have every kind of step.
//
//	go run ./gpu/verify [-run pattern] [-device n] [-every n]
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
	"github.com/devmath-go/devmath/internal/ir"
)

func main() {
	log.SetFlags(0)
	pattern := flag.String("run", ".*", `functions, families or "formulas", as a regular expression for the whole name`)
	index := flag.Int("device", 0, "which GPU, from 0")
	every := flag.Int64("every", 1, "for a quicker check, take only every nth batch of a million inputs")
	flag.Parse()
	if err := run(*pattern, *index, *every); err != nil {
		log.Fatal(err)
	}
}

func run(pattern string, index int, every int64) error {
	if every < 1 {
		return fmt.Errorf("-every is %d, but must be at least 1", every)
	}
	kernels, err := suite.Matching(pattern)
	sequences := suite.MatchingSequences(pattern)
	trials := matchingTrials(pattern)
	all := len(kernels) + len(sequences) + len(trials)
	if all == 0 {
		return errors.Join(err, fmt.Errorf("no function matches %q", pattern))
	}
	infos, err := gpu.Devices()
	if index < 0 || index >= len(infos) {
		return errors.Join(err, fmt.Errorf("no device %d among %d", index, len(infos)))
	}
	dev, err := infos[index].Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	fmt.Printf("%s, through %s\n", dev.Info().Name, dev.Info().Platform)

	workers := make([]worker, min(runtime.GOMAXPROCS(0), 16))
	for i := range workers {
		if workers[i], err = newWorker(dev); err != nil {
			return err
		}
	}
	faulty := 0
	verify := func(name string, inputs int64, check batchCheck) error {
		start := time.Now()
		batches := (inputs/batch-1)/every + 1
		mismatches, err := checkBatches(workers, batches, func(w worker, i int64, report bool) (int64, error) { return check(w, i*every, report) })
		if err == nil {
			fmt.Printf("%-34s %10d inputs, %d mismatches, %.1fs\n", name, batches*batch, mismatches, time.Since(start).Seconds())
		}
		faulty += int(min(mismatches, 1))
		return err
	}
	for _, k := range kernels {
		if err := verify(k.Name, inputsOf(k), func(w worker, i int64, report bool) (int64, error) { return w.check(k, i, report) }); err != nil {
			return err
		}
	}
	for _, s := range sequences {
		if err := verify(s.Name(), usualInputs, func(w worker, i int64, _ bool) (int64, error) { return w.checkSequence(s, i) }); err != nil {
			return err
		}
	}
	faulty += checkTrials(dev, trials)
	if faulty > 0 {
		return fmt.Errorf("%d of %d kernels and formulas differ from the CPU", faulty, all)
	}
	fmt.Printf("all %d kernels and formulas give the CPU's bits\n", all)
	return nil
}

const batch, usualInputs = 1 << 20, 1 << 27

// A worker has pinned memory for the arguments of a batch, and for the CPU's results.
type worker struct {
	device *gpu.Device
	memory []byte
}

func newWorker(dev *gpu.Device) (worker, error) {
	const bytesPerElement = 64
	w := worker{dev, suite.NewSlice(ir.Class, batch*bytesPerElement).Bytes}
	_, err := gpu.Pin(dev, w.memory)
	return w, err
}

func inputsOf(k suite.Kernel) int64 {
	switch {
	case k.Sweepable():
		return 1 << 32
	case k.IsElementwise() && k.Every() != nil:
		return batch
	}
	return usualInputs
}

// A batchCheck returns how many results of the numbered batch differ. If told to report, it may print the first.
type batchCheck func(w worker, number int64, report bool) (mismatches int64, err error)

// checkBatches shares them among the workers.
func checkBatches(workers []worker, batches int64, check batchCheck) (mismatches int64, err error) {
	var next, wrong atomic.Int64
	var group errgroup.Group
	for _, w := range workers {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < batches; i = next.Add(1) - 1 {
				n, err := check(w, i, wrong.Load() == 0)
				if wrong.Add(n); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err = group.Wait()
	return wrong.Load(), err
}

// check returns how many results of one batch differ, and may print the first.
func (w worker) check(k suite.Kernel, number int64, report bool) (mismatches int64, err error) {
	var all []suite.Slice
	for rest, params := w.memory, slices.Concat(k.Params, k.Outputs()); len(params) > 0; params = params[1:] {
		size := batch * params[0].Elem.Size()
		if k.Lines > 0 && params[0].Output {
			size = params[0].Elem.Size()
		}
		all, rest = append(all, suite.Slice{Elem: params[0].Elem, Bytes: rest[:size]}), rest[size:]
	}
	args, want := all[:len(k.Params)], all[len(k.Params):]
	got, inputs := args[:len(want)], args[len(want):]
	switch r := suite.Seeded(uint64(number)); {
	case k.Lines > 0, k.Scans():
		k.Fill(args, suite.Typical, r)
	case k.Sweepable():
		for i, x := 0, suite.View[uint32](inputs[0]); i < batch; i++ {
			x[i] = uint32(number*batch) + uint32(i)
		}
	case k.Every() != nil && inputs[0].Elem.Size() == 1:
		for i := range inputs[0].Bytes {
			inputs[0].Bytes[i] = uint8(i)
		}
	case k.Every() != nil:
		for i, x := 0, suite.View[uint16](inputs[0]); i < batch; i++ {
			x[i] = uint16(i)
		}
	case number%32 == 0:
		for i, s := range suite.Arguments(k.Params, k.Hard(r, batch/32))[len(want):] {
			copy(inputs[i].Bytes, s.Bytes)
		}
		k.Fill(suite.Cut(args, batch/32, batch), suite.Mixed, r)
	default:
		k.Fill(args, suite.Mixed, r)
	}
	k.HoldScalars(args, batch/64)

	k.Vector(slices.Concat(want, inputs))
	if err := ongpu.Run(w.device, k, args, ongpu.Host); err != nil {
		return 0, err
	}
	if slices.EqualFunc(got, want, func(a, b suite.Slice) bool { return bytes.Equal(a.Bytes, b.Bytes) }) {
		return 0, nil
	}
	for i := range got[0].Len() {
		if g, c := suite.Row(got, i), suite.Row(want, i); !slices.Equal(g, c) {
			if mismatches++; mismatches == 1 && report {
				log.Printf("%s(%s) = %s, but %s on the CPU", k.Name, suite.Describe(k.Inputs(), suite.Row(inputs, i)),
					suite.Describe(k.Outputs(), g), suite.Describe(k.Outputs(), c))
			}
		}
	}
	return mismatches, nil
}
