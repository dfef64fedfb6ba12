// Bench times every function on each back end that the machine has, beside Go's math
// package and any peers, and shows that the back ends return the same bits.
//
//	go run ./bench [flags]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/devmath-go/devmath/internal/isa"
	"github.com/devmath-go/devmath/internal/suite"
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
}

func parseFlags() (options, error) {
	var o options
	pattern := flag.String("run", ".*", "functions or families, as a regular expression for the whole name")
	types := flag.String("types", "", "element types, such as float32,float64 (default all)")
	sizes := flag.String("sizes", "2048", "slice lengths, such as 21,2048,16M")
	levels := flag.String("isa", "", "back ends, such as avx2,generic (default all); peers run on the first")
	flag.StringVar(&o.inputs, "inputs", "typical", "typical, special (half NaN, infinite or out of range), mixed, or wide (any bits)")
	flag.IntVar(&o.offset, "offset", 0, "start the slices this many elements after a cache line")
	flag.StringVar(&o.peers, "peers", "", "the `folder` that holds the libraries of MKL, SVML and SLEEF")
	flag.DurationVar(&o.budget, "time", 12*time.Millisecond, "time for each figure")
	flag.BoolVar(&o.benchstat, "benchstat", false, "write Go's benchmark format")
	flag.IntVar(&o.count, "count", 1, "measure everything this many times")
	flag.Parse()

	kernels, err := suite.Matching(*pattern)
	o.kernels = slices.DeleteFunc(kernels, func(k suite.Kernel) bool {
		return *types != "" && !slices.Contains(strings.Split(*types, ","), string(k.T))
	})
	if err == nil && len(o.kernels) == 0 {
		err = fmt.Errorf("no function matches -run %q and -types %q", *pattern, *types)
	}
	for text := range strings.SplitSeq(*sizes, ",") {
		digits := strings.TrimRight(text, "KM")
		n, _ := strconv.Atoi(digits)
		n *= map[string]int{"": 1, "K": 1 << 10, "M": 1 << 20}[text[len(digits):]]
		if o.sizes = append(o.sizes, n); n <= 0 {
			err = errors.Join(err, fmt.Errorf("-sizes: %q is not a positive length", text))
		}
	}
	available := isa.Available()
	if *levels == "" {
		o.levels = available[:slices.Index(available, isa.Active)+1]
		slices.Reverse(o.levels)
	}
	for name := range strings.FieldsFuncSeq(*levels, func(r rune) bool { return r == ',' }) {
		if i := slices.IndexFunc(available, func(l isa.Level) bool { return l.String() == name }); i >= 0 {
			o.levels = append(o.levels, available[i])
		} else {
			err = errors.Join(err, fmt.Errorf("-isa: %q is not one of %v", name, available))
		}
	}
	if drawers[o.inputs] == nil {
		err = errors.Join(err, fmt.Errorf("-inputs: unknown kind %q", o.inputs))
	}
	if o.offset < 0 || flag.NArg() > 0 {
		err = errors.Join(err, errors.New("usage: bench [flags], with no negative -offset"))
	}
	return o, err
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	o, err := parseFlags()
	for i := 0; i < o.count && err == nil; i++ {
		err = runCPU(o, os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}
