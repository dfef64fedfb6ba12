package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/bench/ported"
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
	interpreter  string
	withExamples bool
	dev          *gpu.Device
	stream       *gpu.Stream
	torch        *peers.Python // nil if it is missing
}

// torch times formulas on resident data, beside a copy of the same bytes, and PyTorch's eager and compiled modes.
func torch(f *flags, out io.Writer) error {
	var s residentStudy
	var lengths []int
	declare(f, &lengths, "rows", "3,16,100,1K,4K,16K,50257,128K", "further row lengths for softmax and RMSNorm", listOf(readLength))
	declare(f, &s.interpreter, "python", defaultPython, "the `interpreter` that has PyTorch; empty to leave it out", readInterpreter)
	f.BoolVar(&s.withExamples, "examples", true, "also time the programs of package examples, at each size that is a power of 4 from 4K on")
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
	if s.stream, err = dev.NewStream(); err != nil {
		return err
	}
	examples, theirs := s.examples()
	if s.dev = dev; s.interpreter != "" {
		s.torch, err = peers.StartTorch(s.interpreter, s.workloads, s.sizes, theirs)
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
		columns := []string{"devmath", "copy", over("copy"), peers.TorchEager, peers.TorchCompiled, over("PyTorch"), "first", "first compiled", over("first")}
		g := newGrid(out, title, "formula", columns...)
		for _, w := range s.workloads {
			if w.Fit(n) > 0 {
				r, err := s.measure(w, w.Fit(n))
				g.add(w.Title(), r)
				faults = append(faults, err)
			}
		}
		if g.summarize(); examples[n] == nil {
			continue
		}
		g = newGrid(out, "The same for the examples", "example", columns...)
		for _, e := range examples[n] {
			r, err := s.measureExample(e)
			if g.add(e.Name, r); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", e.Name, err))
			}
		}
		g.summarize()
	}
	return errors.Join(faults...)
}

// examples returns them by size, and all in the form for PyTorch.
func (s *residentStudy) examples() (bySize map[int][]*residentExample, theirs []peers.Example) {
	bySize = map[int][]*residentExample{}
	for _, n := range s.sizes {
		if isPowerOf4 := n&(n-1) == 0 && n%3 == 1; !s.withExamples || !isPowerOf4 || n < 4<<10 {
			continue
		}
		for _, e := range ported.All(n) {
			opened := openExample(e, n)
			bySize[n], theirs = append(bySize[n], opened), append(theirs, opened.forPyTorch())
		}
	}
	return bySize, theirs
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
	if err != nil {
		return nil, err
	}

	if r, err = s.race(program, args, n, w.Traffic(n), first); s.torch == nil || err != nil {
		return r, err
	}
	replies, err := s.torch.TimeQueued(d, n, queuedRuns(n), s.budget)
	for _, reply := range replies {
		for i := range min(len(want), len(reply.Results)) {
			reply.Results[i] = reply.Results[i][:min(len(want[i]), len(reply.Results[i]))] // as it has more rows
		}
		err = errors.Join(err, agree(d, want, "PyTorch, "+reply.Peer, reply.Results))
	}
	addTorch(r, replies)
	return r, err
}

// race times a program on n elements, beside a copy that reads and writes as many bytes.
func (s *residentStudy) race(program *expr.Program, args []expr.Arg, n, traffic int, first time.Duration) (row, error) {
	half := (traffic/2 + 255) &^ 255
	both, err := gpu.Alloc[uint8](s.dev, 2*half)
	defer both.Free()
	runs, to, from := queuedRuns(n), both.Slice(0, half), both.Slice(half, 2*half)
	queueing := func(run func() error) *contender {
		return failing("", &err, func() (err error) {
			for i := 0; i < runs && err == nil; i++ {
				err = run()
			}
			return errors.Join(err, s.stream.Wait())
		})
	}
	ours := queueing(func() error { return gpu.Run(context.Background(), s.stream, program, args...) })
	plain := queueing(func() error { return gpu.Copy(s.stream, to, from) })
	race(s.budget, ours, plain)
	microseconds := func(c *contender) cell { return figure(c.perCall() / float64(runs) / 1e3) }
	return row{
		"devmath": microseconds(ours), "first": figure(first.Seconds() * 1e3),
		"copy": microseconds(plain), over("copy"): ratio(plain.perCall() / ours.perCall()),
	}, err
}

// addTorch completes a row with the times of PyTorch's modes, and our speed over the better.
func addTorch(r row, replies []peers.Reply) {
	best := math.Inf(1)
	for _, reply := range replies {
		best = min(best, reply.Nanoseconds/1e3)
		r[reply.Peer], r[over("PyTorch")] = figure(reply.Nanoseconds/1e3), ratio(best/r["devmath"].value)
		if _, compiled := r["first"]; compiled && reply.Peer == peers.TorchCompiled {
			r["first compiled"], r[over("first")] = figure(reply.FirstNanoseconds/1e6), ratio(reply.FirstNanoseconds/1e6/r["first"].value)
		}
	}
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
