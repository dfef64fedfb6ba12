package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

type options struct {
	kernels   []suite.Kernel
	sizes     []int
	levels    []isa.Level // the best first
	inputs    string
	offset    int
	peers     string
	budget    time.Duration
	benchstat bool
	count     int
	scalar    bool

	cpu, gpu  bool
	offloaded []suite.Kernel
	gpuSizes  []int
	resident  int
	transfers bool
	svg       string

	formulas []workload
	// The lengths for each report on them.
	fused, scaling, auto, torch []int
}

func parseFlags() (o options, err error) {
	pattern := flag.String("run", ".*", "functions or families, as a regular expression for the whole name")
	types := flag.String("types", "", "element types, such as float32,float64 (default all)")
	sizes := flag.String("sizes", "2048", "slice lengths, such as 21,2048,16M")
	levels := flag.String("isa", "", "back ends, such as avx2,generic (default all); peers run on the first")
	flag.StringVar(&o.inputs, "inputs", "typical", "typical, tiny, special (half NaN, infinite or out of range), mixed, or wide (any bits)")
	flag.IntVar(&o.offset, "offset", 0, "start the slices this many elements after a cache line")
	flag.StringVar(&o.peers, "peers", "", "the `folder` that holds the libraries of MKL, SVML and SLEEF")
	flag.DurationVar(&o.budget, "time", 8*time.Millisecond, "time for each figure")
	flag.BoolVar(&o.benchstat, "benchstat", false, "write Go's benchmark format")
	flag.IntVar(&o.count, "count", 1, "measure everything this many times")
	flag.BoolVar(&o.scalar, "scalar", false, "time single calls of the drop-in and of package generic instead")
	flag.BoolVar(&o.cpu, "cpu", true, "time the CPU's back ends")
	flag.BoolVar(&o.gpu, "gpu", true, "time a GPU, if there is one")
	offloaded := flag.String("offload", "Pow", "the functions to time on both CPU and GPU by size, as for -run")
	gpuSizes := flag.String("gpusizes", "1K,4K,16K,64K,256K,1M,4M,16M,64M", "the lengths for -offload")
	resident := flag.String("resident", "", "also time each function on this many elements on the GPU, beside CUDA's library if nvcc is there")
	flag.BoolVar(&o.transfers, "transfers", false, "also time 1 GiB through the GPU, beside a plain round trip, PyTorch and the bus")
	flag.StringVar(&o.svg, "svg", "", "draw the figures of -offload in this `file`")
	fused := flag.String("formulas", "", "time whole formulas on one core at these `lengths`, beside plain Go, and MKL if -peers is set")
	scaling := flag.String("scaling", "", "time formulas on more and more cores at these `lengths`")
	auto := flag.String("auto", "", "time the automatic choice for formulas against both sides at these `lengths`")
	torch := flag.String("torch", "", "time formulas on resident data at these `lengths`, and Black-Scholes beside PyTorch")
	formulas := flag.String("formula", "BlackScholes,GELU,Softmax,GreatCircle", "the formulas for those four, which replace the reports on functions")
	flag.Parse()

	fail := func(problem error) { err = errors.Join(err, problem) }
	matching := func(pattern string) []suite.Kernel {
		kernels, problem := suite.Matching(pattern)
		fail(problem)
		return suite.OfTypes(kernels, *types)
	}
	lengths := func(texts string) (all []int) {
		for _, text := range list(texts) {
			digits := strings.TrimRight(text, "KM")
			n, _ := strconv.Atoi(digits)
			n *= map[string]int{"": 1, "K": 1 << 10, "M": 1 << 20}[text[len(digits):]]
			if all = append(all, n); n <= 0 {
				fail(fmt.Errorf("%q is not a positive length", text))
			}
		}
		return all
	}
	o.kernels, o.sizes, o.gpuSizes = matching(*pattern), lengths(*sizes), lengths(*gpuSizes)
	o.offloaded = slices.DeleteFunc(matching(*offloaded), func(k suite.Kernel) bool { return k.Rows > 0 || len(k.Slices()) < len(k.Params) })
	o.fused, o.scaling, o.auto, o.torch = lengths(*fused), lengths(*scaling), lengths(*auto), lengths(*torch)
	if slices.Concat(o.fused, o.scaling, o.auto, o.torch) != nil {
		o.cpu, o.gpu = false, false
	}
	if slices.ContainsFunc(slices.Concat(o.fused, o.scaling, o.auto, o.torch), func(n int) bool { return n%rowLength != 0 }) {
		fail(fmt.Errorf("the lengths for formulas must be multiples of %d", rowLength))
	}
	for _, name := range list(*formulas) {
		if i := slices.IndexFunc(workloads, func(w workload) bool { return w.name == name }); i >= 0 {
			o.formulas = append(o.formulas, workloads[i])
		} else {
			fail(fmt.Errorf("-formula: there is no %q", name))
		}
	}
	for _, n := range lengths(*resident) {
		o.resident = (n + 3) &^ 3 // as CUDA's kernels take four elements at once
	}
	if len(o.kernels) == 0 {
		fail(fmt.Errorf("no function matches -run %q and -types %q", *pattern, *types))
	}

	available := isa.Available()
	if *levels == "" {
		o.levels = slices.Clone(available[:slices.Index(available, isa.Active)+1])
		slices.Reverse(o.levels)
	}
	for _, name := range list(*levels) {
		if i := slices.IndexFunc(available, func(l isa.Level) bool { return l.String() == name }); i >= 0 {
			o.levels = append(o.levels, available[i])
		} else {
			fail(fmt.Errorf("-isa: %q is not one of %v", name, available))
		}
	}
	if drawers[o.inputs] == nil {
		fail(fmt.Errorf("-inputs: unknown kind %q", o.inputs))
	}
	if o.offset < 0 || flag.NArg() > 0 || o.levels == nil {
		fail(errors.New("usage: bench [flags], with a back end and no negative -offset"))
	}
	return o, err
}

func list(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}
