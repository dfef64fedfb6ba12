package main

import (
	"fmt"
	"io"
	std "math"
	"slices"
	"time"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/math"
	"github.com/devmath-go/devmath/num"
)

// A replacement takes the place of a standard function: from the drop-in, and from package generic.
type replacement[F64, F32 any] struct {
	float64 F64
	float32 F32
}

var (
	scalarUnary = map[string]replacement[func(float64) float64, func(float32) float32]{
		"Exp": {math.Exp, generic.Exp[float32]}, "Exp2": {math.Exp2, generic.Exp2[float32]},
		"Expm1": {math.Expm1, generic.Expm1[float32]}, "Cbrt": {math.Cbrt, generic.Cbrt[float32]},
		"Log": {math.Log, generic.Log[float32]}, "Log2": {math.Log2, generic.Log2[float32]},
		"Log10": {math.Log10, generic.Log10[float32]}, "Log1p": {math.Log1p, generic.Log1p[float32]},
		"Sin": {math.Sin, generic.Sin[float32]}, "Asin": {math.Asin, generic.Asin[float32]},
		"Cos": {math.Cos, generic.Cos[float32]}, "Acos": {math.Acos, generic.Acos[float32]},
		"Tan": {math.Tan, generic.Tan[float32]}, "Atan": {math.Atan, generic.Atan[float32]},
		"Sinh": {math.Sinh, generic.Sinh[float32]}, "Asinh": {math.Asinh, generic.Asinh[float32]},
		"Cosh": {math.Cosh, generic.Cosh[float32]}, "Acosh": {math.Acosh, generic.Acosh[float32]},
		"Tanh": {math.Tanh, generic.Tanh[float32]}, "Atanh": {math.Atanh, generic.Atanh[float32]},
		"Erf": {math.Erf, generic.Erf[float32]}, "Erfinv": {math.Erfinv, generic.Erfinv[float32]},
		"Erfc": {math.Erfc, generic.Erfc[float32]}, "Erfcinv": {math.Erfcinv, generic.Erfcinv[float32]},
		"J0": {math.J0, generic.J0[float32]}, "J1": {math.J1, generic.J1[float32]},
		"Y0": {math.Y0, generic.Y0[float32]}, "Y1": {math.Y1, generic.Y1[float32]},
		"Gamma":  {math.Gamma, generic.Gamma[float32]},
		"Lgamma": {func(x float64) float64 { y, _ := math.Lgamma(x); return y }, generic.Lgamma[float32]},
		"Sincos": {
			func(x float64) float64 { sin, cos := math.Sincos(x); return sin + cos },
			func(x float32) float32 { sin, cos := generic.Sincos(x); return sin + cos },
		},
	}
	scalarBinary = map[string]replacement[func(x, y float64) float64, func(x, y float32) float32]{
		"Pow": {math.Pow, generic.Pow[float32]}, "Atan2": {math.Atan2, generic.Atan2[float32]},
		"Hypot": {math.Hypot, generic.Hypot[float32]},
	}
)

func standardSincos(x float64) float64 { sin, cos := std.Sincos(x); return sin + cos }

// callLoops make one call for each input: independent ones, and a chain in which each waits for the last.
type callLoops struct{ throughput, chain func([]suite.Slice) }

// after returns x, but not before last is known. An infinity or NaN there does not spread down the chain.
func after[T num.Float](last, x T) T {
	if sum := x + 0*last; !std.IsNaN(float64(sum)) {
		return sum
	}
	return x
}

// unaryLoops calls a function on F for elements of type T.
func unaryLoops[T, F num.Float](f func(F) F) callLoops {
	return callLoops{
		func(a []suite.Slice) {
			dst := suite.View[T](a[0])
			for i, x := range suite.View[T](a[len(a)-1]) {
				dst[i] = T(f(F(x)))
			}
		},
		func(a []suite.Slice) {
			var last T
			for _, x := range suite.View[T](a[len(a)-1]) {
				last = T(f(F(after(last, x))))
			}
		},
	}
}

func binaryLoops[T, F num.Float](f func(x, y F) F) callLoops {
	return callLoops{
		func(a []suite.Slice) {
			dst, y := suite.View[T](a[0]), suite.View[T](a[2])
			for i, x := range suite.View[T](a[1]) {
				dst[i] = T(f(F(x), F(y[i])))
			}
		},
		func(a []suite.Slice) {
			last, y := T(0), suite.View[T](a[2])
			for i, x := range suite.View[T](a[1]) {
				last = T(f(F(after(last, x)), F(y[i])))
			}
		},
	}
}

// scalarLoops returns the loops over Go's function and over ours, if both exist.
func scalarLoops(k suite.Kernel) (standard, ours callLoops, ok bool) {
	name := k.Function.Name
	unary, isUnary := scalarUnary[name]
	binary, isBinary := scalarBinary[name]
	theirs := standardUnary[name]
	if name == "Sincos" {
		theirs = standardSincos
	}
	switch {
	case isUnary && k.T == ir.Float64:
		return unaryLoops[float64](theirs), unaryLoops[float64](unary.float64), true
	case isUnary && k.T == ir.Float32:
		return unaryLoops[float32](theirs), unaryLoops[float32](unary.float32), true
	case isBinary && k.T == ir.Float64:
		return binaryLoops[float64](standardBinary[name]), binaryLoops[float64](binary.float64), true
	case isBinary && k.T == ir.Float32:
		return binaryLoops[float32](standardBinary[name]), binaryLoops[float32](binary.float32), true
	}
	return standard, ours, false
}

// A sample is short, so that the best is undisturbed. Each takes
// the next piece of more inputs than a branch predictor can learn.
const scalarInputs, scalarPiece = 1 << 17, 1 << 12

func inPieces(loop func([]suite.Slice), args []suite.Slice) *contender {
	start := 0
	return &contender{repeat: repeating(func(args []suite.Slice) {
		loop(suite.Cut(args, start, start+scalarPiece))
		start = (start + scalarPiece) % scalarInputs
	}, args)}
}

// scalar times single calls beside Go's math package.
func scalar(f *flags, out io.Writer) error {
	var (
		kernels []suite.Kernel
		level   isa.Level
		in      inputs
		budget  time.Duration
	)
	lacksLoops := func(k suite.Kernel) bool { _, _, ok := scalarLoops(k); return !ok }
	f.kernels(&kernels, slices.DeleteFunc(suite.All(), lacksLoops), ".*")
	declare(f, &level, "isa", isa.Active.String(), "the back end", readLevel)
	f.inputs(&in)
	f.budget(&budget)
	if err := f.parse(); err != nil {
		return err
	}
	fmt.Fprintf(out, "Nanoseconds a call, on %s inputs, with %v.\n", in.kind, level)
	for _, t := range []ir.Elem{ir.Float64, ir.Float32} {
		fmt.Fprintf(out, "\n%-10s%27s%27s\n", t, "throughput", "chain")
		fmt.Fprintf(out, "%-10s%9s%9s%9s%9[2]s%9s%9s\n", "function", "math", "devmath", "ratio")
		var throughput, chain []float64
		compare := func(standard, ours func([]suite.Slice), args []suite.Slice) float64 {
			a, b := inPieces(standard, args), inPieces(ours, args)
			suite.On(level, func() { race(budget, a, b) })
			fmt.Fprintf(out, "%9.2f%9.2f%8.2fx", a.perCall()/scalarPiece, b.perCall()/scalarPiece, a.perCall()/b.perCall())
			return a.perCall() / b.perCall()
		}
		for _, k := range kernels {
			if standard, ours, ok := scalarLoops(k); ok && k.T == t {
				args := in.arguments(k, scalarInputs)
				fmt.Fprintf(out, "%-10s", k.Title())
				throughput = append(throughput, compare(standard.throughput, ours.throughput, args))
				chain = append(chain, compare(standard.chain, ours.chain, args))
				fmt.Fprintln(out)
			}
		}
		if chain != nil {
			fmt.Fprintf(out, "%-16s%20.2fx%26.2fx\n", "geometric mean", geometricMean(throughput), geometricMean(chain))
			fmt.Fprintf(out, "%-16s%20.2fx%26.2fx\n", "least", slices.Min(throughput), slices.Min(chain))
		}
	}
	return nil
}
