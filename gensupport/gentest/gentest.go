// Package gentest serves the tests that devmathgen writes. It is not for other use, and changes with those.
package gentest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/gen/marks"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// Current fails unless the package's source has the fingerprint that it had when the code was generated.
func Current(t *testing.T, fingerprint string) {
	t.Helper()
	if now, err := marks.Fingerprint("."); err != nil {
		t.Fatal(err)
	} else if now != fingerprint {
		t.Fatal("a kernel's source has changed, and its generated code is stale: run go generate")
	}
}

// A Kernel is a marked function, with what was generated from it.
type Kernel struct {
	Function, Slice reflect.Value
	// Args takes the arguments of Slice, and returns them as those of the Program, which has just the step.
	Args    reflect.Value
	Program *expr.Program
	// InDoubt takes the function's arguments. It is true where the result depends on the machine, or takes very many rounds.
	InDoubt reflect.Value
}

// Compare draws arguments, and fails unless the slice function, on each instruction set, and the formula give the function's bits.
// Where Go fuses products with sums, or an int has 32 bits, the function is no standard, and they must give the bits of the portable kernel.
//
// It changes the instruction set for the whole program, so the test must not be parallel.
func Compare(t *testing.T, k Kernel) {
	ways := []Way{
		k.AsFormula(t, "a formula", k.Program.Run),
		k.AsFormula(t, "a bound formula", func(ctx context.Context, args ...expr.Arg) error {
			call, err := k.Program.Bind(args...)
			if err != nil {
				return err
			}
			return call.Run(ctx)
		}),
	}
	if strconv.IntSize != 64 { // as a formula has no narrower int
		ways = nil
	}
	for _, level := range isa.Available() {
		ways = append(ways, k.on(level))
	}
	k.Check(t, ways...)
}

// A Way computes a kernel, given the arguments of its slice function.
type Way struct {
	name string
	call func(args []reflect.Value)
}

func (k Kernel) on(level isa.Level) Way {
	return Way{level.String(), func(args []reflect.Value) {
		defer func(old isa.Level) { isa.Active = old }(isa.Active)
		isa.Active = level
		k.Slice.Call(args)
	}}
}

// AsFormula returns the way of a function that runs the kernel's Program.
func (k Kernel) AsFormula(t *testing.T, name string, run func(context.Context, ...expr.Arg) error) Way {
	return Way{name, func(args []reflect.Value) {
		if err := run(t.Context(), k.Args.Call(args)[0].Interface().([]expr.Arg)...); err != nil {
			t.Fatal(err)
		}
	}}
}

// Check is [Compare] for any ways.
func (k Kernel) Check(t *testing.T, ways ...Way) {
	const rounds, perRound = 12, 300
	r, compared := rand.New(rand.NewPCG(1, 2)), 0
	for round := range rounds {
		inputs, want := k.draw(r, perRound+round)
		if want[0].Len() == 0 { // as when a uniform parameter asks for endless rounds
			continue
		}
		if compared += want[0].Len(); !functionIsStandard() {
			want = k.on(isa.Generic).run(inputs, want)
		}
		for _, way := range ways {
			compare(t, way.name, inputs, way.run(inputs, want), want)
		}
	}
	if compared == 0 {
		t.Skip("the function's result was in doubt, or it panicked, for all the arguments that were drawn")
	}
}

// A product of these is rounded to 1.
var above, below, minusOne = 1 + 0x1p-30, 1 - 0x1p-30, -1.0

func functionIsStandard() bool { return above*below+minusOne == 0 && strconv.IntSize == 64 }

// draw returns the inputs of the slice function, with at most n elements, and the outputs that the function gives.
func (k Kernel) draw(r *rand.Rand, n int) (inputs, outputs []reflect.Value) {
	function, slice := k.Function.Type(), k.Slice.Type()
	for i := range function.NumOut() {
		outputs = append(outputs, reflect.Zero(slice.In(i)))
	}
	for i := range function.NumIn() {
		if typ := slice.In(len(outputs) + i); typ.Kind() == reflect.Slice {
			inputs = append(inputs, reflect.Zero(typ))
		} else {
			inputs = append(inputs, drawn(r, typ))
		}
	}
	for range n {
		args := slices.Clone(inputs)
		for i, in := range inputs {
			if in.Kind() == reflect.Slice {
				args[i] = drawn(r, in.Type().Elem())
			}
		}
		results := k.resultsOf(args)
		for i := 0; results != nil && i < len(inputs); i++ {
			if inputs[i].Kind() == reflect.Slice {
				inputs[i] = reflect.Append(inputs[i], args[i])
			}
		}
		for i, result := range results {
			outputs[i] = reflect.Append(outputs[i], result)
		}
	}
	return inputs, outputs
}

// resultsOf returns nil where the function has none to rely on.
func (k Kernel) resultsOf(args []reflect.Value) (results []reflect.Value) {
	if k.InDoubt.Call(args)[0].Bool() {
		return nil
	}
	if !functionIsStandard() { // so it might not even end
		for typ := range k.Function.Type().Outs() {
			results = append(results, reflect.Zero(typ))
		}
		return results
	}
	defer func() { recover() }()
	return k.Function.Call(args)
}

// run returns new outputs like the given ones.
func (w Way) run(inputs, like []reflect.Value) (outputs []reflect.Value) {
	for _, o := range like {
		outputs = append(outputs, reflect.MakeSlice(o.Type(), o.Len(), o.Len()))
	}
	w.call(slices.Concat(outputs, inputs))
	return outputs
}

func compare(t *testing.T, on string, inputs, got, want []reflect.Value) {
	for result := range want {
		for i := range want[result].Len() {
			if same(got[result].Index(i), want[result].Index(i)) {
				continue
			}
			var args []string
			for _, in := range inputs {
				if in.Kind() == reflect.Slice {
					in = in.Index(i)
				}
				args = append(args, fmt.Sprint(in))
			}
			t.Fatalf("on %s, result %d for %v is %v, but should be %v: if the source has changed, run go generate", on, result, args, got[result].Index(i), want[result].Index(i))
		}
	}
}
