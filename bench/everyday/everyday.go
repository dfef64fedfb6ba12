// Package everyday holds single calls as real programs make them, to Go's math packages and to the drop-ins:
// on wide and narrow ranges, on constants, and on zeros, infinities and NaN.
package everyday

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A Case is one function on one kind of input. Each of its loops makes [Calls] calls.
type Case struct {
	Name           string
	Standard, Ours func()
}

// Calls is the number of calls in a loop. Each loop takes the next piece of more inputs than a branch predictor can learn.
const Calls = 1 << 9

const pieces = 128

type number interface{ int | float64 | complex128 }

// An input is a way to draw one argument.
type input[T number] struct {
	name string
	draw func(*rand.Rand) T
}

func is(x float64) input[float64] {
	return input[float64]{fmt.Sprint(x), func(*rand.Rand) float64 { return x }}
}

func between(lo, hi float64) input[float64] {
	return input[float64]{fmt.Sprint(lo, "..", hi), func(r *rand.Rand) float64 { return lo + (hi-lo)*r.Float64() }}
}

// decades spreads its inputs evenly over the logarithm.
func decades(lo, hi float64) input[float64] {
	return input[float64]{fmt.Sprint(lo, "..", hi), func(r *rand.Rand) float64 { return lo * math.Pow(hi/lo, r.Float64()) }}
}

func whole[T int | float64](lo, hi int) input[T] {
	if lo == hi {
		return input[T]{fmt.Sprint(lo), func(*rand.Rand) T { return T(lo) }}
	}
	return input[T]{fmt.Sprint("whole ", lo, "..", hi), func(r *rand.Rand) T { return T(lo + r.IntN(hi-lo+1)) }}
}

// half gives x for half the inputs, at random.
func half(x float64, others input[float64]) input[float64] {
	return input[float64]{fmt.Sprint(x, " or ", others.name), func(r *rand.Rand) float64 {
		if r.IntN(2) == 0 {
			return x
		}
		return others.draw(r)
	}}
}

func plane(re, im input[float64]) input[complex128] {
	return input[complex128]{re.name + " + i·" + im.name, func(r *rand.Rand) complex128 { return complex(re.draw(r), im.draw(r)) }}
}

// inPieces returns a function that gives the next piece of the inputs.
func (in input[T]) inPieces(seed uint64) func() []T {
	r, all, next := rand.New(rand.NewPCG(seed, 0)), make([]T, pieces*Calls), 0
	for i := range all {
		all[i] = in.draw(r)
	}
	return func() []T {
		next = (next + 1) % pieces
		return all[next*Calls:][:Calls]
	}
}

// unary returns a case for each input.
func unary[X, R number](name string, standard, ours func(X) R, inputs ...input[X]) (cases []Case) {
	for _, x := range inputs {
		xs, results := x.inPieces(1), make([]R, Calls)
		loop := func(f func(X) R) func() {
			return func() {
				for i, x := range xs() {
					results[i] = f(x)
				}
			}
		}
		cases = append(cases, Case{name + "(" + x.name + ")", loop(standard), loop(ours)})
	}
	return cases
}

type pair[X, Y number] struct {
	x input[X]
	y input[Y]
}

// binary returns a case for each pair of inputs.
func binary[X, Y number](name string, standard, ours func(X, Y) Y, inputs []pair[X, Y]) (cases []Case) {
	for _, in := range inputs {
		xs, ys, results := in.x.inPieces(1), in.y.inPieces(2), make([]Y, Calls)
		loop := func(f func(X, Y) Y) func() {
			return func() {
				y := ys()
				for i, x := range xs() {
					results[i] = f(x, y[i])
				}
			}
		}
		cases = append(cases, Case{name + "(" + in.x.name + ", " + in.y.name + ")", loop(standard), loop(ours)})
	}
	return cases
}
