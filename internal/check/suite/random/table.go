package random

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// elems returns every type that a value can have.
func elems() []ir.Elem { return slices.Sorted(maps.Keys(types)) }

var indexTypes = []ir.Elem{ir.Int8, ir.Uint8, ir.Int16, ir.Uint16, ir.Int32, ir.Uint32, ir.Int64, ir.Uint64}

// Lookups returns formulas that between them read tables of the given length and of
// every type, by indexes of every type. Those lie at the ends of a table, or anywhere outside.
func Lookups(length int) (formulas []*Formula) {
	for seed, e := range elems() {
		formulas = append(formulas, write(uint64(seed), func(w *writer) {
			t := w.table(e, length)
			for i, index := range indexTypes {
				otherwise := w.input(e, []formula.Shape{formula.PerElement, formula.Uniform}[i%2])
				w.output(w.gatherFrom(t, w.index(index, formula.PerElement, length), otherwise))
			}
		}))
	}
	return formulas
}

// A table is a port and its value. That is the entries, and so has no element for each of the run's.
type table struct {
	expr.Lookup
	*value
}

func (w *writer) table(e ir.Elem, length int) table {
	name := fmt.Sprint("table", len(w.ports))
	t := table{types[e].table(w.f, name), &value{elem: e}}
	w.ports = append(w.ports, port{Port: formula.Port{Name: name, Elem: e, Shape: formula.Table}, value: t.value, length: length})
	return t
}

// index adds an input whose values are near the entries of a table, or would be but for a high bit.
func (w *writer) index(e ir.Elem, s formula.Shape, length int) *value {
	v := w.input(e, s)
	w.ports[len(w.ports)-1].draw = func(r *rand.Rand, _ int) uint64 {
		index := uint64(r.IntN(length+4) - 2)
		switch r.IntN(6) {
		case 0:
			index = uint64(length - 1 + r.IntN(2))
		case 1:
			index += 1 << []int{7, 8, 15, 16, 29, 30, 31, 32, 61, 62, 63}[r.IntN(11)]
		}
		return index & (1<<(8*e.Size()) - 1)
	}
	return v
}

// gather reads a new table, by a value that the formula has or by a new input.
func (w *writer) gather() {
	otherwise, length := w.pick(func(*value) bool { return true }), oneOf(w, 1, 3, 7, 12, 1000)
	isIndex := func(v *value) bool { return slices.Contains(indexTypes, v.elem) }
	if !slices.ContainsFunc(w.values, isIndex) || w.IntN(3) == 0 {
		w.index(oneOf(w, indexTypes...), oneOf(w, w.shapes...), length)
	}
	w.gatherFrom(w.table(otherwise.elem, length), w.pick(isIndex), otherwise)
}

func (w *writer) gatherFrom(t table, index, otherwise *value) *value {
	return w.add(expr.Gather(t.Lookup, index.Value, otherwise.Value), t.elem, func(_ Matrix, dst suite.Slice, args []suite.Slice) {
		entries := args[0]
		copy(dst.Bytes, args[2].Bytes)
		for i := range dst.Len() {
			if at := index.elem.Extend(args[1].At(i)); at < uint64(entries.Len()) {
				copy(dst.Cut(i, i+1).Bytes, entries.Cut(int(at), int(at)+1).Bytes)
			}
		}
	}, t.value, index, otherwise)
}
