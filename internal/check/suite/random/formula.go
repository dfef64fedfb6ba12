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
	"github.com/devmath-go/devmath/num"
)

// A Formula is a program, with what it takes to compute it unfused.
type Formula struct {
	Program *expr.Program
	seed    uint64
	ports   []port
	values  []*value
}

type port struct {
	formula.Port
	value *value
}

// A value is a step. Unfused, it has an element for each of the run's, whatever its shape.
type value struct {
	expr.Value
	elem    ir.Elem
	shape   formula.Shape
	args    []*value
	unfused func(m Matrix, dst suite.Slice, args []suite.Slice) // nil for an input
}

// A writer draws the steps of a formula.
type writer struct {
	*Formula
	*rand.Rand
	f *expr.Formula
}

func write(seed uint64, steps func(*writer)) *Formula {
	w := &writer{Formula: &Formula{seed: seed}, Rand: suite.Seeded(seed)}
	w.Program = expr.MustCompile(func(f *expr.Formula) {
		w.f = f
		steps(w)
	})
	return w.Formula
}

// New returns the formula of a seed. A third have no reductions.
func New(seed uint64) *Formula {
	return write(seed, func(w *writer) {
		w.input(ir.Float32, formula.PerElement, expr.Input[float32])
		w.input(ir.Float64, formula.PerElement, expr.Input[float64])
		w.input(ir.BFloat16, formula.PerElement, expr.Input[num.BFloat16])
		w.input(ir.Float32, formula.Uniform, expr.Parameter[float32])
		w.input(ir.Float16, formula.Uniform, expr.Parameter[num.Float16])
		steps := []func(){w.unary, w.binary, w.binary, w.binary, w.withConstant, w.fma, w.split, w.choose, w.convert}
		if seed%3 > 0 {
			w.input(ir.Float32, formula.PerColumn, expr.ColumnInput[float32])
			w.input(ir.Float64, formula.PerRow, expr.RowInput[float64])
			steps = append(steps, w.reduce, w.reduce, w.reduce)
		}
		for range 10 + w.IntN(15) {
			oneOf(w, steps...)()
		}
		varying := slices.DeleteFunc(slices.Clone(w.values), func(v *value) bool { return !varies(v) })
		for _, v := range append(varying[len(varying)-3:], oneOf(w, varying...), oneOf(w, varying...)) {
			w.output(v)
		}
	})
}

func oneOf[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *writer) input(e ir.Elem, s formula.Shape, declare func(*expr.Formula, string) expr.Value) *value {
	name := fmt.Sprint("in", len(w.ports))
	v := &value{Value: declare(w.f, name), elem: e, shape: s}
	if s == formula.PerColumn {
		v.shape = formula.PerElement
	}
	w.ports, w.values = append(w.ports, port{formula.Port{Name: name, Elem: e, Shape: s}, v}), append(w.values, v)
	return v
}

func (w *writer) output(v *value) {
	name := fmt.Sprint("out", len(w.ports))
	w.f.Output(name, v.Value)
	w.ports = append(w.ports, port{formula.Port{Name: name, Elem: v.elem, Shape: v.shape, Output: true}, v})
}

// add records a step, and the way to compute it unfused.
func (w *writer) add(result expr.Value, e ir.Elem, unfused func(Matrix, suite.Slice, []suite.Slice), args ...*value) *value {
	v := &value{Value: result, elem: e, args: args, unfused: unfused}
	for _, a := range args {
		v.shape = max(v.shape, a.shape)
	}
	w.values = append(w.values, v)
	return v
}

func kernel(name string, v ir.Variant) suite.Kernel {
	kernels := suite.Of(defs.Named(name))
	return kernels[slices.IndexFunc(kernels, func(k suite.Kernel) bool { return k.Variant == v })]
}

// call adds one output of a function of vecmath.
func (w *writer) call(name string, v ir.Variant, output int, result expr.Value, args ...*value) *value {
	k := kernel(name, v)
	return w.add(result, k.Params[output].Elem, func(_ Matrix, dst suite.Slice, inputs []suite.Slice) {
		var outputs []suite.Slice
		for _, p := range k.Outputs() {
			outputs = append(outputs, suite.NewSlice(p.Elem, dst.Len()))
		}
		outputs[output] = dst
		k.Vector(append(outputs, inputs...))
	}, args...)
}

// pick returns a value that suits, most often a recent one.
func (w *writer) pick(suits func(*value) bool) *value {
	suitable := slices.DeleteFunc(slices.Clone(w.values), func(v *value) bool { return !suits(v) })
	return suitable[max(w.IntN(len(suitable)), w.IntN(len(suitable)))]
}

func varies(v *value) bool  { return v.shape != formula.Uniform }
func isReal(v *value) bool  { return v.elem.Kind() == ir.KindFloat }
func isFloat(v *value) bool { return isReal(v) && !v.elem.Half() }

func (w *writer) like(x *value) *value {
	return w.pick(func(v *value) bool { return v.elem == x.elem })
}

func (x *value) variant() ir.Variant { return ir.Variant{T: x.elem} }
