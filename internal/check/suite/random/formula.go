// Package random makes seeded formulas, each with the same steps as separate calls of vecmath.
package random

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Formula is a program, with what it takes to compute it unfused.
type Formula struct {
	Program *expr.Program
	seed    uint64
	reduces bool
	strided bool // whether its trials leave gaps between the rows of most arrays
	ports   []port
	values  []*value
}

type port struct {
	formula.Port
	value  *value
	draw   func(r *rand.Rand, i int) uint64 // part i of an input, unless any moderate values will do
	length int                              // of a table
}

// A value is a step. Unfused, it has an element for each of the run's, whatever its shape.
type value struct {
	expr.Value
	elem    ir.Elem
	shape   formula.Shape
	args    []*value
	unfused computation // nil for an input, and for a result of a loop
	loop    *loop
}

type computation func(m Matrix, dst suite.Slice, args []suite.Slice)

// A writer draws the steps of a formula.
type writer struct {
	*Formula
	*rand.Rand
	f      *expr.Formula
	shapes []formula.Shape // that a further input may have
}

func write(seed uint64, steps func(*writer)) *Formula {
	w := &writer{Formula: &Formula{seed: seed}, Rand: suite.Seeded(seed)}
	w.Program = expr.MustCompile(func(f *expr.Formula) {
		w.f = f
		steps(w)
	})
	return w.Formula
}

// New returns the formula of a seed. It may have any function, at any type. A third have no reductions, and a third may join rows.
func New(seed uint64) *Formula {
	return write(seed, func(w *writer) {
		w.input(ir.Float32, formula.PerElement)
		w.input(ir.Float64, formula.PerElement)
		w.input(oneOf(w, ir.BFloat16, ir.Float16), formula.PerElement)
		w.input(oneOf(w, ir.Int32, ir.Uint32, ir.Int64, ir.Uint64), formula.PerElement)
		w.input(ir.Float32, formula.Uniform)
		w.input(ir.Float16, formula.Uniform)
		w.shapes = []formula.Shape{formula.Uniform, formula.PerElement}
		steps := []func(){w.anyStep, w.anyStep, w.cheapStep, w.cheapStep, w.cheapStep, w.cheapStep, w.constantStep, w.choose, w.convert, w.complexStep, w.shortLoop, w.gather}
		if seed%3 > 0 {
			w.input(ir.Float32, formula.PerColumn)
			w.input(ir.Float64, formula.PerRow)
			w.shapes = append(w.shapes, formula.PerColumn, formula.PerRow)
			steps = append(steps, w.reduce, w.reduce, w.scan)
		}
		if seed%3 == 2 {
			steps = append(steps, w.overRows, w.columnSum)
		}
		steps, w.strided = append(steps, w.position, w.draw), seed%5 < 2
		for range 10 + w.IntN(15) {
			oneOf(w, steps...)()
		}
		// An output may be an input, or the same as another.
		varying := slices.DeleteFunc(slices.Clone(w.values), func(v *value) bool { return !varies(v) })
		last := varying[len(varying)-3:]
		for _, v := range append(last, oneOf(w, last...), oneOf(w, varying...), oneOf(w, varying...), oneOf(w, varying...)) {
			w.output(v)
		}
	})
}

func oneOf[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *writer) input(e ir.Elem, s formula.Shape) *value {
	name := fmt.Sprint("in", len(w.ports))
	v := &value{Value: types[e].declare[s](w.f, name), elem: e, shape: s}
	if s == formula.PerColumn {
		v.shape = formula.PerElement
	}
	w.ports, w.values = append(w.ports, port{Port: formula.Port{Name: name, Elem: e, Shape: s}, value: v}), append(w.values, v)
	return v
}

func (w *writer) output(v *value) {
	name := fmt.Sprint("out", len(w.ports))
	w.f.Output(name, v.Value)
	w.ports = append(w.ports, port{Port: formula.Port{Name: name, Elem: v.elem, Shape: v.shape, Output: true}, value: v})
}

// add records a step, and the way to compute it unfused.
func (w *writer) add(result expr.Value, e ir.Elem, unfused computation, args ...*value) *value {
	v := &value{Value: result, elem: e, args: args, unfused: unfused}
	for _, a := range args {
		v.shape = max(v.shape, a.shape)
	}
	w.values = append(w.values, v)
	return v
}

func (w *writer) constant(e ir.Elem, parts ...uint64) *value {
	return &value{Value: types[e].constant(w.f, parts), elem: e, unfused: func(_ Matrix, dst suite.Slice, _ []suite.Slice) { fill(dst, parts) }}
}

// drawnConstant is one whose parts each come from draw.
func (w *writer) drawnConstant(e ir.Elem, draw func(part int) uint64) *value {
	parts := make([]uint64, e.Parts())
	for i := range parts {
		parts[i] = draw(i)
	}
	return w.constant(e, parts...)
}

// fill gives every element the same parts.
func fill(s suite.Slice, parts []uint64) {
	for i := range s.NumParts() {
		s.Set(i, parts[i%len(parts)])
	}
}

// call is apply for a function with a name.
func (w *writer) call(name string, v ir.Variant, args ...*value) []*value {
	kernels := suite.Of(defs.Named(name))
	return w.apply(kernels[slices.IndexFunc(kernels, func(k suite.Kernel) bool { return k.Variant == v })], args...)
}

// apply adds a step, and returns its results.
func (w *writer) apply(k suite.Kernel, args ...*value) (values []*value) {
	var operands []expr.Value
	for _, a := range args {
		operands = append(operands, a.Value)
	}
	for i, result := range functionOf(k)(operands, k.Mode) {
		switch {
		case k.Scans() && args[0].shape == formula.PerRow:
			values, w.reduces = append(values, w.add(result, k.T, downRows(k), args...)), true
		case k.Scans():
			values, w.reduces = append(values, w.add(result, k.T, eachRow(k), args...)), true
		case k.Lines == 0:
			values = append(values, w.add(result, k.Params[i].Elem.Underlying(), elementwise(k, i), args...))
		default:
			values = append(values, w.add(result, k.Params[i].Elem, alongRows(k), args...))
			values[i].shape, w.reduces = formula.PerRow, true
		}
	}
	return values
}

// elementwise computes one output of a kernel.
func elementwise(k suite.Kernel, output int) computation {
	return func(_ Matrix, dst suite.Slice, inputs []suite.Slice) {
		var outputs []suite.Slice
		for _, p := range k.Outputs() {
			outputs = append(outputs, suite.NewSlice(p.Elem, dst.Len()))
		}
		outputs[output] = dst
		k.Vector(append(outputs, inputs...))
	}
}

// eachRow calls a kernel on one row after another.
func eachRow(k suite.Kernel) computation {
	return func(m Matrix, dst suite.Slice, inputs []suite.Slice) {
		for first := 0; first < dst.Len(); first += m.Columns {
			k.Vector(suite.Cut(append([]suite.Slice{dst}, inputs...), first, first+m.Columns))
		}
	}
}

// downRows calls a kernel on the values that the rows have, and gives every element that of its row.
func downRows(k suite.Kernel) computation {
	return func(m Matrix, dst suite.Slice, inputs []suite.Slice) {
		ofRows := suite.NewSlice(k.T, m.Rows)
		for row := range m.Rows {
			ofRows.Set(row, inputs[0].At(row*m.Columns))
		}
		k.Vector([]suite.Slice{ofRows, ofRows})
		for i := range dst.Len() {
			dst.Set(i, ofRows.At(i/m.Columns))
		}
	}
}

// alongRows gives every element the reduction of its row.
func alongRows(k suite.Kernel) computation {
	return func(m Matrix, dst suite.Slice, inputs []suite.Slice) {
		for first := 0; first < dst.Len(); first += m.Columns {
			k.Vector(suite.Cut(append([]suite.Slice{dst}, inputs...), first, first+m.Columns))
			for i := range m.Columns {
				dst.Set(first+i, dst.At(first))
			}
		}
	}
}

// pick returns a value that suits, most often a recent one.
func (w *writer) pick(suits func(*value) bool) *value {
	suitable := slices.DeleteFunc(slices.Clone(w.values), func(v *value) bool { return !suits(v) })
	return suitable[max(w.IntN(len(suitable)), w.IntN(len(suitable)))]
}

func varies(v *value) bool  { return v.shape != formula.Uniform }
func isReal(v *value) bool  { return v.elem.Kind() == ir.KindFloat && v.elem.Parts() == 1 }
func isFloat(v *value) bool { return v.elem == ir.Float32 || v.elem == ir.Float64 }

func (w *writer) like(x *value) *value {
	return w.pick(func(v *value) bool { return v.elem == x.elem })
}

func (x *value) variant() ir.Variant { return ir.Variant{T: x.elem} }
