// Package programs makes kernels at random, to test the back ends against the interpreter.
// They compute nothing of use, but have every operation, both widths, rare paths, nested
// loops, up to 40 arguments, and enough live values to spill.
package programs

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/devmath-go/devmath/internal/check/suite"
	. "github.com/devmath-go/devmath/internal/ir"
)

// ForOperations returns a small kernel for each operation and width, which applies it straight to the inputs.
func ForOperations() (kernels []*Kernel) {
	for i, operation := range operations {
		for _, w := range []Width{W32, W64} {
			kernels = append(kernels, Trace(fmt.Sprintf("Operation%dW%d", i, w), Variant{T: Float32}, func(c *Call) {
				b := &builder{call: c, random: suite.Seeded(uint64(i)), widths: []Width{W32, W64}}
				for _, e := range []Elem{Float32, Float32, Float32, Float64, Float64, Float64, Int32, Uint32, Int64, Uint64} {
					b.input(e)
				}
				for range 4 {
					b.output(operation(b, w))
				}
			}))
		}
	}
	return kernels
}

// Random returns the kernel for a seed.
func Random(seed uint64) *Kernel {
	r := suite.Seeded(seed)
	b := &builder{random: r, widths: oneOf(r, []Width{W32}, []Width{W64}, []Width{W32, W64}), branches: r.IntN(4) > 0}
	elems := []Elem{Float32, Float32, Float16, BFloat16, Int16, Uint16, Int32, Uint32, Class, Int8, Complex64}
	switch {
	case r.IntN(12) == 0:
		// Such kernels take their elements in pairs.
		elems, b.widths, b.branches = []Elem{BFloat16}, []Width{W32}, false
	case len(b.widths) == 2:
		elems = append(elems, Float64, Float64, Int64, Uint64, Complex128)
	case b.widths[0] == W64:
		elems = []Elem{Float64, Float64, Int64, Uint64, Complex128}
	}
	arguments, steps := 1+r.IntN(oneOf(r, 4, 10, 40)), 1+r.IntN(oneOf(r, 8, 40, 160))
	outputs := 1 + r.IntN((arguments+1)/2)
	scalars := r.IntN(1 + (arguments-outputs)/2)

	// A complex parameter has the type T, so a kernel has at most one complex type.
	complexType := oneOf(r, Complex64, Complex128)
	element := func(complexAllowed bool) Elem {
		for {
			if e := oneOf(r, elems...); e.Parts() == 1 || e == complexType && complexAllowed {
				return e
			}
		}
	}
	k := Trace(fmt.Sprint("Random", seed), Variant{T: complexType}, func(c *Call) {
		b.call = c
		for i := range arguments - outputs {
			b.input(element(i < arguments-outputs-scalars))
		}
		b.steps(steps)
		for range outputs - 1 {
			b.anyOutput(element(true))
		}
		b.checksum(elems[0])
	})
	for i := range scalars {
		k.Params[len(k.Params)-1-i].Scalar = true
	}
	return k
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Seeds returns the number of seeds that a test should take: the usual, unless DEVMATH_TEST_SEEDS asks for a longer search.
func Seeds(usual uint64) uint64 {
	if asked, err := strconv.ParseUint(os.Getenv("DEVMATH_TEST_SEEDS"), 10, 64); err == nil {
		return asked
	}
	return usual
}

// Sampled reports whether a test should give the numbered kernel of the catalog to a vendor's compiler.
// That is every one, unless DEVMATH_TEST_EVERY asks for only every nth, as those compilers are slow.
func Sampled(number int) bool {
	every, err := strconv.Atoi(os.Getenv("DEVMATH_TEST_EVERY"))
	return err != nil || every < 1 || number%every == 0
}
