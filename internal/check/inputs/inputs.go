// Package inputs says what to feed each function in tests and benchmarks.
//
// A function needs no entry here. Without one, its typical inputs lie in [-10, 10], and package suite
// still tries it on special values, on arbitrary bits, and around every constant that it compares with.
//
// Digests are taken over typical inputs, so a released function's ranges must stay as they are.
package inputs

import (
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Range is an interval to draw from: uniformly, or with Log, uniformly in the logarithm.
type Range struct {
	Lo, Hi float64
	Log    bool
}

// A Generator draws one value for each part of each input of a function, for a format of width w.
type Generator func(r *rand.Rand, w ir.Width) []float64

type entry struct {
	typical []Range // one for each input; the last serves any further inputs
	hard    Generator
}

// entryOf returns the entry of a function. One that is correctly rounded shares that of its plain form.
func entryOf(function string) entry {
	if f := defs.Named(function); f != nil && f.Plain != nil {
		function = f.Plain.Name
	}
	return byFunction[function]
}

// Typical returns the range in which an input of the named function usually lies.
func Typical(function string, input int) Range {
	ranges := entryOf(function).typical
	if len(ranges) == 0 {
		return Range{Lo: -10, Hi: 10}
	}
	return ranges[min(input, len(ranges)-1)]
}

// Hard returns a generator of inputs that strain the named function's method, such as those
// near zeros, poles and the ends of the range. It is nil if the function has none.
func Hard(function string) Generator { return entryOf(function).hard }
