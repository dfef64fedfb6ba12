package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/num"
)

// An activation is a function, with the formula by which its documentation defines it.
// Some have another that people write, which is cheaper and loses the lower tail.
type activation struct {
	name         string
	naive, lossy func(x expr.Value) expr.Value
}

var allActivations = []activation{
	{name: "Sigmoid", naive: func(x expr.Value) expr.Value { return expr.Div(1, expr.Add(1, expr.Exp(expr.Neg(x)))) }},
	{name: "SiLU", naive: func(x expr.Value) expr.Value { return expr.Div(x, expr.Add(1, expr.Exp(expr.Neg(x)))) }},
	{
		name:  "Softplus",
		naive: func(x expr.Value) expr.Value { return expr.Log1p(expr.Exp(x)) },
		lossy: func(x expr.Value) expr.Value { return expr.Log(expr.Add(1, expr.Exp(x))) },
	},
	{
		name:  "GELU",
		naive: func(x expr.Value) expr.Value { return expr.Mul(x, expr.NormCDF(x)) },
		lossy: func(x expr.Value) expr.Value {
			return expr.Mul(expr.Mul(x, 0.5), expr.Add(1, expr.Erf(expr.Mul(x, 1/math.Sqrt2))))
		},
	},
}

type activationOptions struct {
	sizes  []int
	levels []isa.Level
	budget time.Duration
	inputs inputs
	python string
}

// activations times each on one core, beside its formulas in native code and PyTorch's own function.
func activations(f *flags, out io.Writer) error {
	var o activationOptions
	f.sizes(&o.sizes, "64K")
	f.levels(&o.levels, usableLevels()[:1])
	f.budget(&o.budget)
	f.inputs(&o.inputs)
	declare(f, &o.python, "python", defaultPython, "the `interpreter` that has PyTorch; empty to leave it out", readInterpreter)
	if err := f.parse(); err != nil {
		return err
	}
	for _, level := range o.levels {
		torch, err := peers.StartActivations(o.python, level)
		if errors.Is(err, peers.ErrAbsent) {
			fmt.Fprintln(out, "PyTorch is left out:", err)
		} else if err != nil {
			return err
		}
		suite.On(level, func() {
			err = errors.Join(activationsOf[float32](o, level, torch, out), activationsOf[float64](o, level, torch, out))
		})
		if torch != nil {
			torch.Close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func activationsOf[T num.Float](o activationOptions, level isa.Level, torch *peers.Activations, out io.Writer) error {
	for _, n := range o.sizes {
		title := fmt.Sprintf("%d %s inputs of %T on %v: nanoseconds an element, and the speed over each peer", n, o.inputs.kind, T(0), level)
		g := newGrid(out, title, "function", "devmath", "naive", "lossy", "PyTorch")
		for _, a := range allActivations {
			r, err := timeActivation[T](o, a, n, torch)
			if err != nil {
				return err
			}
			g.add(a.name, r)
		}
	}
	return nil
}

// timeActivation gives all contenders the same n inputs. There may be no torch.
func timeActivation[T num.Float](o activationOptions, a activation, n int, torch *peers.Activations) (r row, err error) {
	k := suite.OfTypes(suite.Of(defs.Named(a.name)), string(formula.ElemOf[T]()))[0]
	args := o.inputs.arguments(k, n)
	dst, x := args[0], args[1]
	all := []*contender{{name: "devmath", repeat: func(times int) { k.Repeat(args, times) }}}
	for name, write := range map[string]func(expr.Value) expr.Value{"naive": a.naive, "lossy": a.lossy} {
		if write == nil {
			continue
		}
		p := expr.MustCompile(func(f *expr.Formula) { f.Output("dst", write(expr.Input[T](f, "x"))) })
		call, bindErr := p.Bind(expr.Slice("dst", suite.View[T](dst)), expr.Slice("x", suite.View[T](x)), expr.Cores(1))
		if bindErr != nil {
			return nil, bindErr
		}
		all = append(all, failing(name, &err, func() error { return call.Run(context.Background()) }))
	}

	// PyTorch is another process, and cannot join a race. It takes turns with several short ones.
	const turns = 10
	times := map[string][]float64{}
	for range turns {
		race(o.budget/turns, all...)
		for _, c := range all {
			times[c.name] = append(times[c.name], c.perCall())
		}
		if torch != nil && err == nil {
			var theirs float64
			theirs, err = torch.Time(a.name, x, o.budget/turns)
			times["PyTorch"] = append(times["PyTorch"], theirs)
		}
		if err != nil {
			return nil, err
		}
	}

	r = row{}
	own := slices.Min(times["devmath"])
	for name, samples := range times {
		r[name] = ratio(slices.Min(samples) / own)
	}
	r["devmath"] = precise(own / float64(n))
	return r, nil
}
