// Package gofuncs writes Go functions for the tests of devmathgen, whose oracle is then the Go compiler.
package gofuncs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Prelude starts a file, after its package clause, and declares what the random functions share.
const Prelude = `
import (
	stdmath "math"
	"math/bits"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/math"
	"github.com/devmath-go/devmath/num"
)

var _, _, _, _, _ = stdmath.Pi, bits.UintSize, generic.Abs[float32], math.Pi, num.ToZero

type meters float64

func (m meters) halved() meters { return m / 2 }

var (
	weights = [...]float32{0.5, -1, 3: 2.25, 1e-3, 7}
	grid    = [3][2]float64{{1, -2}, {0.1}, {5, 6}}
	squares = [50]int64{1: 1, 4, 9, 49: -1 << 40}
)

const digits = "0123456789abcdef"

func whole(truth bool) int32 {
	if truth {
		return 1
	}
	return 0
}

func ordered[T ~float32 | ~float64 | ~int32 | ~uint8](a, b T) (T, T) {
	if b < a {
		return b, a
	}
	return a, b + 1
}
`

var (
	floats   = []string{"float32", "float64", "meters"}
	integers = []string{"int8", "int16", "int32", "int64", "int", "uint8", "uint16", "uint32", "uint64", "uint"}
	halves   = []string{"num.Float16", "num.BFloat16"}
	// anyType has the usual types more than once.
	anyType = slices.Concat(floats, floats[:2], floats[:2], integers, []string{"int32", "uint32", "int", "bool", "bool"}, halves)
)

type variable struct {
	name, typ string
	ofLoop    bool
}

// A function is one that a later one may call.
type function struct {
	name            string
	params, results []string
}

// A writer writes the functions of one seed.
type writer struct {
	*rand.Rand
	strings.Builder
	helpers []function
	names   int

	// Of the function in hand:
	results   []string
	variables []variable // in scope
	labels    []string   // of the loops around the statement in hand
	inSwitch  bool
}

// Random returns a kernel named Random<seed>, and the functions that it calls.
func Random(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 18))}
	for i := range w.IntN(3) {
		w.helpers = append(w.helpers, w.function(fmt.Sprintf("helper%d_%d", seed, i), false))
	}
	w.function(fmt.Sprint("Random", seed), true)
	return w.String()
}

func oneOf[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// declare puts a new variable in scope.
func (w *writer) declare(typ string) string {
	w.names++
	w.variables = append(w.variables, variable{name: fmt.Sprint("v", w.names), typ: typ})
	return fmt.Sprint("v", w.names)
}

func (w *writer) function(name string, isKernel bool) function {
	f := function{name: name}
	w.variables = nil
	var params, results []string
	for range 2 + w.IntN(3) {
		typ := oneOf(w, anyType...)
		f.params, params = append(f.params, typ), append(params, w.declare(typ)+" "+typ)
	}
	named := w.IntN(2) == 0
	for range 1 + w.IntN(3) {
		typ := oneOf(w, anyType...)
		if f.results = append(f.results, typ); named {
			typ = w.declare(typ) + " " + typ
		}
		results = append(results, typ)
	}
	if isKernel {
		w.line("//devmath:kernel%s", oneOf(w, "", " uniform="+w.variables[1].name))
	}
	w.results = f.results
	w.line("func %s(%s) (%s) {", name, strings.Join(params, ", "), strings.Join(results, ", "))
	depth := 1
	if isKernel {
		depth = 3
	}
	for range 2 + w.IntN(2*depth) {
		w.statement(depth)
	}

	// Every variable counts, so that no statement is dead.
	values := w.list(f.results)
	for _, v := range w.variables {
		i := w.IntN(len(values))
		values[i] = w.mixed(f.results[i], values[i], w.converted(v.name, v.typ, f.results[i]))
	}
	w.line("return %s\n}\n", strings.Join(values, ", "))
	return f
}

// mixed returns an expression that depends on two others.
func (w *writer) mixed(typ, x, y string) string {
	switch {
	case typ == "bool":
		return fmt.Sprintf("(%s != %s)", x, y)
	case slices.Contains(halves, typ):
		return fmt.Sprintf("generic.Add(%s, %s)", x, y)
	}
	return fmt.Sprintf("(%s + %s)", x, y)
}
