// Package suite lets tests, benchmarks and the accuracy tool drive every function
// in one way, so that a new function needs no code in any of them.
package suite

import (
	"regexp"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// An entry calls one kernel through the public packages. The generated files fill in the map of them, by name.
type entry struct {
	repeat func(args []Slice, times int)
	scalar func([]Slice)
}

var entries = map[string]entry{}

// A Kernel is a function for one type and rounding mode.
type Kernel struct {
	*defs.Instance
	// Repeat calls vecmath so many times; a reduction sets the first element of its output.
	Repeat func(args []Slice, times int)
	// Scalar loops over package generic, and is nil for a reduction or a scan.
	Scalar func([]Slice)
}

// Vector calls vecmath once.
func (k Kernel) Vector(args []Slice) { k.Repeat(args, 1) }

// Of returns the kernels of a function.
func Of(f *defs.Function) (kernels []Kernel) {
	for _, in := range f.Instances() {
		kernels = append(kernels, Kernel{in, entries[in.Name].repeat, entries[in.Name].scalar})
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
		if f.Family != defs.InternalFamily && (matcher.MatchString(f.Name) || matcher.MatchString(string(f.Family))) {
			kernels = append(kernels, Of(f)...)
		}
	}
	return kernels, nil
}

// OfTypes keeps the kernels whose [Kernel.Type] is in a list with commas. An empty list keeps all.
func OfTypes(kernels []Kernel, list string) []Kernel {
	return slices.DeleteFunc(kernels, func(k Kernel) bool { return list != "" && !slices.Contains(strings.Split(list, ","), k.Type()) })
}

// All returns the kernels of all public functions.
func All() []Kernel {
	kernels, _ := Matching(".*")
	return kernels
}

// IsElementwise reports whether each result depends only on the inputs at its own place.
func (k Kernel) IsElementwise() bool { return k.Lines == 0 && !k.Scans() }

// Elementwise returns all kernels but those of reductions and scans.
func Elementwise() (kernels []Kernel) {
	for _, k := range All() {
		if k.IsElementwise() {
			kernels = append(kernels, k)
		}
	}
	return kernels
}

// ElementwiseFunctions returns the functions that those kernels belong to.
func ElementwiseFunctions() (functions []*defs.Function) {
	for _, k := range Elementwise() {
		functions = append(functions, k.Function)
	}
	return slices.Compact(functions)
}

// Title returns the function's name, with the rounding mode or second type if it has one.
func (k Kernel) Title() string {
	title := k.Function.Name
	if k.I != "" && k.T.Parts() == 1 {
		title += "/" + strings.TrimPrefix(string(k.I), "num.")
	}
	if k.Function.Rounded() {
		title += "/" + k.Mode.String()
	}
	return title
}

// Type returns the name of T, without its package.
func (k Kernel) Type() string { return strings.TrimPrefix(string(k.T), "num.") }

// Every returns all the inputs of a kernel that takes one number of 8 or 16 bits, and otherwise nil.
func (k Kernel) Every() (cases []Case) {
	if inputs := k.Inputs(); len(inputs) == 1 && inputs[0].Elem.Size() <= 2 && inputs[0].Elem != defs.Truth {
		all := make([]uint64, 1<<(8*inputs[0].Elem.Size()))
		for i := range all {
			all[i] = uint64(i)
			cases = append(cases, all[i:i+1])
		}
	}
	return cases
}

// Sweepable reports whether all the kernel's inputs can be tried: it takes one float32.
func (k Kernel) Sweepable() bool {
	return k.IsElementwise() && len(k.Inputs()) == 1 && k.Inputs()[0].Elem == ir.Float32
}

// On runs f with the given kernels in use. Nothing else may be running any.
func On(level isa.Level, f func()) {
	defer func(old isa.Level) { isa.Active = old }(isa.Active)
	isa.Active = level
	f()
}
