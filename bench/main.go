// Bench times devmath beside Go's math package and other peers, and checks that all agree.
//
//	go run ./bench                    one screen of the main figures
//	go run ./bench <command> [flags]  one report in full
//	go run ./bench help               the commands; "<command> -h" gives the flags of one
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// A command is one report. It declares its flags, parses them, and prints.
type command struct {
	name, about string
	run         func(f *flags, out io.Writer) error
}

var commands = []command{
	{"functions", "every function on each back end, beside Go's math, MKL, SVML and SLEEF", functions},
	{"unusual", "functions on NaN, zeros, -Inf, underflow and negative numbers, over their usual time", unusual},
	{"scalar", "single calls of the drop-in and of package generic, beside Go's math", scalar},
	{"everyday", "the drop-ins on narrow ranges, constants, zeros and NaN, beside Go's math", everydayCalls},
	{"random", "random numbers, beside math/rand/v2", randomNumbers},
	{"formulas", "whole formulas, beside Go loops, fused C, JAX, torch.compile and Numba", formulas},
	{"kernels", "Go functions that devmathgen has compiled, beside their Go loops, gcc and expr", goKernels},
	{"activations", "Sigmoid, SiLU, Softplus and GELU, beside their naive formulas and PyTorch", activations},
	{"scans", "CumSum on slices and on rows, beside copy and a Go loop", scans},
	{"examples", "the programs of package examples, beside the Go loops that they replace", timeExamples},
	{"steps", "each kind of step of a formula, on short and long rows, beside a Go loop", timeSteps},
	{"neon", "the NEON kernels, as llvm-mca estimates them", estimateNEON},
	{"offload", "from what size a function or a formula is faster on the GPU", offload},
	{"resident", "every function on data that is on the GPU, beside CUDA's library", resident},
	{"transfers", "1 GiB through the GPU, beside a plain round trip, PyTorch and the bus", transfers},
	{"torch", "formulas on data that is on the GPU, beside a copy and PyTorch", torch},
	{"auto", "the automatic choice of a side for formulas, against both sides", automatic},
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	if len(args) == 0 {
		return summary(out)
	}
	switch args[0] {
	case "help", "-h", "-help", "--help":
		fmt.Fprintln(out, usage())
		return nil
	}
	for _, c := range commands {
		if c.name == args[0] {
			return c.run(newFlags(c, args[1:], out), out)
		}
	}
	return fmt.Errorf("there is no command %q\n%s", args[0], usage())
}

func usage() string {
	var text strings.Builder
	text.WriteString("usage: bench [command [flags]]\n\n")
	for _, c := range commands {
		fmt.Fprintf(&text, "  %-13s%s\n", c.name, c.about)
	}
	text.WriteString("\nWith no command it prints one screen of the main figures. \"bench <command> -h\" lists the flags of one.")
	return text.String()
}

// printMachine writes the heading of Go's benchmark format.
func printMachine(out io.Writer) {
	fmt.Fprintf(out, "goos: %s\ngoarch: %s\ncpu: %s\n", runtime.GOOS, runtime.GOARCH, cpuid.CPU.BrandName)
}
