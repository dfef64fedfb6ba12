// Package suite lets tests, benchmarks and the accuracy tool drive every function
// in one way, so that a new function needs no code in any of them.
package suite

import (
	"regexp"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/isa"
)

// An entry calls the public functions.
type entry struct{ vector, scalar func([]Slice) }

var entries = map[string]entry{}

// A Kernel is a function for one type and rounding mode.
type Kernel struct {
	*defs.Instance
	// Vector calls vecmath; a reduction sets the first element of its output.
	// Scalar loops over package generic, and is nil for a reduction.
	Vector, Scalar func([]Slice)
}

// Of returns the kernels of a function.
func Of(f *defs.Function) (kernels []Kernel) {
	for _, in := range f.Instances() {
		kernels = append(kernels, Kernel{in, entries[in.Name].vector, entries[in.Name].scalar})
	}
	return kernels
}

// Matching returns the kernels of the public functions whose whole name, or family, matches the pattern.
func Matching(pattern string) (kernels []Kernel, err error) {
	matcher, err := regexp.Compile("(?i)^(" + pattern + ")$")
	if err != nil {
		return nil, err
	}
	for _, f := range defs.All() {
		if f != defs.Probe && (matcher.MatchString(f.Name) || matcher.MatchString(string(f.Family))) {
			kernels = append(kernels, Of(f)...)
		}
	}
	return kernels, nil
}

// All returns the kernels of all public functions.
func All() []Kernel {
	kernels, _ := Matching(".*")
	return kernels
}

// Elementwise returns all kernels but those of reductions.
func Elementwise() (kernels []Kernel) {
	for _, k := range All() {
		if k.Rows == 0 {
			kernels = append(kernels, k)
		}
	}
	return kernels
}

// Title returns the function's name, with the rounding mode or second type if it has one.
func (k Kernel) Title() string {
	if k.I != "" {
		return k.Function.Name + "/" + string(k.I)
	}
	if k.Function.Rounded() {
		return k.Function.Name + "/" + k.Mode.String()
	}
	return k.Function.Name
}

// Sweepable reports whether all the kernel's inputs can be tried: it takes one float32.
func (k Kernel) Sweepable() bool {
	return k.Rows == 0 && len(k.Inputs()) == 1 && k.Inputs()[0].Elem == ir.Float32
}

// On runs f with the given kernels in use. Nothing else may be running any.
func On(level isa.Level, f func()) {
	defer func(old isa.Level) { isa.Active = old }(isa.Active)
	isa.Active = level
	f()
}
