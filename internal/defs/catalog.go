package defs

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// Catalog has a method for each function, by its name, that returns its definition. So a program links only those
// that it calls. Nothing in this package may define one at start-up, which would link it, and the tracer, into every program.
type Catalog struct{}

var defined = struct {
	sync.Mutex
	byName map[string]*Function
}{byName: map[string]*Function{}}

// define returns the one Function of that name, which the first call makes.
func define(f Function) *Function {
	defined.Lock()
	defer defined.Unlock()
	if defined.byName[f.Name] == nil {
		first := new(f)
		if f.Family == ComplexFamily {
			first.T = complexTypes
		}
		first.T = cmp.Or(first.T, realTypes)
		if f.ScalarForm != nil && f.ScalarForm.TakesScalars() {
			f.ScalarForm.VectorForm = first
		}
		first.kernels = sync.OnceValue(first.trace)
		defined.byName[f.Name] = first
	}
	return defined.byName[f.Name]
}

var allDefined sync.Once

// defineAll calls every method of the catalog, and so links them all.
func defineAll() {
	allDefined.Do(func() {
		for _, method := range reflect.ValueOf(Catalog{}).Methods() {
			method.Call(nil)
		}
	})
}

// All returns every function, by name.
func All() []*Function {
	defineAll()
	defined.Lock()
	defer defined.Unlock()
	return slices.SortedFunc(maps.Values(defined.byName), func(a, b *Function) int { return cmp.Compare(a.Name, b.Name) })
}

// Named returns the function that a user or a tool has named, or nil.
func Named(name string) *Function {
	defineAll()
	defined.Lock()
	defer defined.Unlock()
	return defined.byName[name]
}
