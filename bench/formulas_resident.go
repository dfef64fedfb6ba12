package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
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

// A residentStudy times formulas on data that is on the GPU.
type residentStudy struct {
	gpuFormulaOptions
	interpreter string
	dev         *gpu.Device
	torch       *peers.Python // nil if it is missing
}

// torch times formulas on resident data, beside a copy of the same bytes, and PyTorch's eager and compiled modes.
func torch(f *flags, out io.Writer) error {
	var s residentStudy
	var lengths []int
	declare(f, &lengths, "rows", "3,16,100,1K,4K,16K,50257,128K", "further row lengths for softmax and RMSNorm", listOf(readLength))
	declare(f, &s.interpreter, "python", defaultPython, "the `interpreter` that has PyTorch; empty to leave it out", readInterpreter)
	if err := s.parse(f, ".*", "64M,4K"); err != nil {
		return err
	}
	s.workloads = withRowLengths(s.workloads, lengths)
	// A first run must compile, and not find its kernel in the driver's cache.
	if _, chosen := os.LookupEnv("CUDA_CACHE_DISABLE"); !chosen {
		os.Setenv("CUDA_CACHE_DISABLE", "1")
	}
	return withGPU(out, s.report)
}

// withRowLengths adds each softmax and RMSNorm among the workloads on rows of other lengths.
func withRowLengths(workloads []*workload.Workload, lengths []int) (all []*workload.Workload) {
	for _, w := range workloads {
		if !strings.HasPrefix(w.Name, "Softmax") && !strings.HasPrefix(w.Name, "RMSNorm") {
			all = append(all, w)
			continue
		}
		for _, length := range slices.Compact(slices.Sorted(slices.Values(append(lengths, w.Columns)))) {
			all = append(all, w.OnRows(length))
		}
	}
	return all
}

func (s *residentStudy) report(out io.Writer, dev *gpu.Device) (err error) {
	if s.dev = dev; s.interpreter != "" {
		s.torch, err = peers.StartTorch(s.interpreter, s.workloads, s.sizes)
	}
	switch {
	case errors.Is(err, peers.ErrAbsent):
		fmt.Fprintf(out, "Not timing PyTorch: %v\n", err)
	case err != nil:
		return err
	case s.torch != nil:
		defer s.torch.Close()
		fmt.Fprintf(out, "PyTorch %s\n", s.torch.Loaded[0].Version)
	}

	var faults []error
	for _, n := range s.sizes {
		title := fmt.Sprintf("%d resident elements, %d runs queued: microseconds a run, and milliseconds for the first, which compiles", n, queuedRuns(n))
		g := newGrid(out, title, "formula", "devmath", "copy", over("copy"), peers.TorchEager, peers.TorchCompiled, over("PyTorch"),
			"first", "first compiled", over("first"))
		for _, w := range s.workloads {
			if w.Fit(n) > 0 {
				r, err := s.measure(w, w.Fit(n))
				g.add(w.Title(), r)
				faults = append(faults, err)
			}
		}
		g.summarize()
	}
	return errors.Join(faults...)
}

// queuedRuns returns how many runs on n elements share one wait.
func queuedRuns(n int) int {
	if n > 1<<20 {
		return 20
	}
	return 200
}

// measure first checks one run against the CPU's bits. The inputs repeat, so a few
// rows show all that many would, and only a reduction of everything needs them all on the host.
func (s *residentStudy) measure(w *workload.Workload, n int) (r row, err error) {
	onHost := n
	if w.Columns > 0 || !w.Reduces() {
		onHost = min(n, workload.LongestRun*max(min(w.Columns, 8), 2))
	}
	d := w.NewData(max(onHost, w.Columns))
	var buffers []buffer
	for i, a := range d.Arrays {
		b, err := tile(s.dev, d.Runs[i], w.Length(a, n))
		if err != nil {
			return nil, err
		}
		defer b.free()
		buffers = append(buffers, b)
	}
	half := w.Traffic(n) / 2 &^ 255
	both, err := gpu.Alloc[uint8](s.dev, 2*half)
	if err != nil {
		return nil, err
	}
	defer both.Free()

	start := time.Now()
	program, args := w.Compile(), d.ArgumentsFrom(func(name string, array int) expr.Arg { return buffers[array].bind(name) })
	err = gpu.Run(context.Background(), s.dev, program, args...)
	first := time.Since(start)
	want := d.Results(bound(&err, d, isa.Active, runtime.GOMAXPROCS(0)).once)
	got := d.Results(func() {
		for i, b := range buffers {
			err = errors.Join(err, b.download(d.Slices[i]))
		}
	})
	if err == nil && !slices.EqualFunc(got, want, bytes.Equal) {
		err = fmt.Errorf("%s: the GPU disagrees with the CPU", d.Title())
	}

	runs, to, from := queuedRuns(n), both.Slice(0, half), both.Slice(half, 2*half)
	ours := s.queueing(&err, runs, func() error { return gpu.Run(context.Background(), s.dev, program, args...) })
	plain := s.queueing(&err, runs, func() error { return gpu.Copy(s.dev, to, from) })
	race(s.budget, ours, plain)
	nanoseconds := ours.perCall() / float64(runs)
	r = row{
		"devmath": figure(nanoseconds / 1e3), "first": figure(first.Seconds() * 1e3),
		"copy": figure(plain.perCall() / float64(runs) / 1e3), over("copy"): ratio(plain.perCall() / ours.perCall()),
	}
	if s.torch == nil || err != nil {
		return r, err
	}

	replies, err := s.torch.TimeQueued(d, n, runs, s.budget)
	best := replies
	for _, reply := range replies {
		for i := range min(len(want), len(reply.Results)) {
			reply.Results[i] = reply.Results[i][:min(len(want[i]), len(reply.Results[i]))]
		}
		err = errors.Join(err, agree(d, want, "PyTorch, "+reply.Peer, reply.Results))
		if r[reply.Peer] = figure(reply.Nanoseconds / 1e3); reply.Nanoseconds <= best[0].Nanoseconds {
			best, r[over("PyTorch")] = []peers.Reply{reply}, ratio(reply.Nanoseconds/nanoseconds)
		}
		if reply.Peer == peers.TorchCompiled {
			r["first compiled"], r[over("first")] = figure(reply.FirstNanoseconds/1e6), ratio(reply.FirstNanoseconds/float64(first))
		}
	}
	return r, err
}

// queueing returns a contender, each call of which makes so many runs and then waits for them.
func (s *residentStudy) queueing(err *error, runs int, run func() error) *contender {
	return failing("", err, func() (err error) {
		for i := 0; i < runs && err == nil; i++ {
			err = run()
		}
		return err
	})
}

// A buffer is an array on the GPU, of any element type.
type buffer struct {
	bind     func(name string) expr.Arg
	download func(start suite.Slice) error
	free     func() error
}

// tile returns a buffer of n elements that repeat those of a run.
func tile(dev *gpu.Device, run suite.Slice, n int) (buffer, error) {
	switch run.Elem {
	case ir.Float64:
		return tileAs[float64](dev, run, n)
	case ir.Float32:
		return tileAs[float32](dev, run, n)
	}
	return tileAs[num.BFloat16](dev, run, n)
}

func tileAs[T gpu.Element](dev *gpu.Device, run suite.Slice, n int) (buffer, error) {
	b, err := gpu.Alloc[T](dev, n)
	if err == nil {
		err = gpu.Copy(dev, b.Slice(0, run.Len()), gpu.Host(suite.View[T](run)))
	}
	for done := run.Len(); done < n && err == nil; done *= 2 {
		count := min(done, n-done)
		err = gpu.Copy(dev, b.Slice(done, done+count), b.Slice(0, count))
	}
	return buffer{
		bind: func(name string) expr.Arg { return gpu.Bind(name, b) },
		download: func(start suite.Slice) error {
			return gpu.Copy(dev, gpu.Host(suite.View[T](start)), b.Slice(0, start.Len()))
		},
		free: b.Free,
	}, err
}
