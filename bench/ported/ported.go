// Package ported holds the programs of package examples, each beside the plain Go loop that it would replace.
// It has the same for single kinds of step.
//
// A loop is what a user would write, with float32 sums and the standard library. It does the same job on usual
// inputs, but has none of the program's care for the others.
package ported

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/expr"
)

// An Example is a program's arguments, and a loop with arrays of its own.
type Example struct {
	Name    string
	Program *expr.Program
	Args    []expr.Arg
	Loop    func()
	// Check compares the results, once the program and the loop have each run once.
	Check func() error
}

// All returns every example, with fresh arrays for n elements, which must be a power of 4 from 4,096 on.
func All(n int) []Example {
	return []Example{
		rmsNorm(n), layerNorm(n), ropeInterleaved(n), ropeHalves(n), causalSoftmax(n), crossEntropy(n), quantizeInt8(n), quantizeFloat8(n),
		dropout(n), adam(n), cosineSearch(n), nBody(n), mandelbrot(n), monteCarlo(n),
	}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// normals returns n values, which depend on the seed.
func normals(seed uint64, n int, deviation float64) []float32 {
	x, r := make([]float32, n), seeded(seed)
	for i := range x {
		x[i] = float32(deviation * r.NormFloat64())
	}
	return x
}

// agreeing returns the check that the root mean square of the differences is at most the given share of that of the values.
func agreeing[T float32 | float64 | int64 | int32 | int8 | uint8](got, want []T, share float64) func() error {
	return func() error {
		var differences, values float64
		for i, w := range want {
			d := float64(got[i]) - float64(w)
			differences, values = differences+d*d, values+float64(w)*float64(w)
		}
		if apart := math.Sqrt(differences / values); !(apart <= share) {
			return fmt.Errorf("the program and the loop are %.2g apart", apart)
		}
		return nil
	}
}

func row[T any](matrix []T, r, columns int) []T { return matrix[r*columns:][:columns] }

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func exp32(x float32) float32  { return float32(math.Exp(float64(x))) }
