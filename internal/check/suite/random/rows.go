package random

import (
	"slices"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// The steps that know where an element is, or that join rows.

var positionTypes = []ir.Elem{ir.Int32, ir.Uint32, ir.Int64, ir.Uint64, ir.Float32, ir.Float64}

// position adds one, and mixes it into another value.
func (w *writer) position() {
	e := oneOf(w, positionTypes...)
	v := w.positionOf(e, oneOf(w, w.shapes...))
	k, _ := w.kernelThat(func(k suite.Kernel) bool { return isCheap(k) && slices.Contains(operandsOf(k), e) })
	w.stepWith(k, v, w.valueOfType)
}

func (w *writer) positionOf(e ir.Elem, shape formula.Shape) *value {
	v := w.add(types[e].position[shape](w.f), e, func(m Matrix, dst suite.Slice, _ []suite.Slice) {
		for i := range dst.Len() {
			n := m.index(shape, i)
			if shape == formula.Uniform {
				n = m.Columns
			}
			dst.Set(i, suite.Encode(e, float64(n)))
		}
	})
	if v.shape = shape; shape == formula.PerColumn {
		v.shape = formula.PerElement
	}
	return v
}

// overRows reduces a value of the rows, which is then an output, and an operand of a step on the elements.
func (w *writer) overRows() {
	x := w.pick(func(v *value) bool { return isFloat(v) && v.shape == formula.PerRow })
	k, _ := w.kernelThat(func(k suite.Kernel) bool { return k.Lines > 0 && k.T == x.elem })
	w.overRowsBy(k, x)
}

func (w *writer) overRowsBy(k suite.Kernel, x *value) {
	operands := slices.Repeat([]expr.Value{x.Value}, len(k.Inputs()))
	e := k.Params[0].Elem
	total := w.add(functionOf(k)(operands, k.Mode)[0], e, func(m Matrix, dst suite.Slice, args []suite.Slice) {
		ofRows, result := suite.NewSlice(x.elem, m.Rows), suite.NewSlice(e, m.Rows)
		for row := range m.Rows {
			ofRows.Set(row, args[0].At(row*m.Columns))
		}
		k.Vector(append([]suite.Slice{result}, slices.Repeat([]suite.Slice{ofRows}, len(operands))...))
		for i := range dst.Len() {
			dst.Set(i, result.At(0))
		}
	}, x)
	total.shape = formula.Uniform
	w.output(total)
	if isFloat(total) {
		w.sub(w.valueOf(e, formula.PerElement), total)
	}
}

// columnSum adds an output.
func (w *writer) columnSum() {
	x := w.pick(func(v *value) bool { return v.shape == formula.PerElement && v.elem.Parts() == 1 && v.elem.Size() >= 4 })
	add := func(a, b uint64) uint64 {
		if isFloat(x) { // a float64 has bits enough for a sum of float32s to round twice as if once
			return suite.Encode(x.elem, suite.Decode(x.elem, a)+suite.Decode(x.elem, b))
		}
		return a + b
	}
	w.output(&value{Value: expr.ColumnSum(x.Value), elem: x.elem, shape: formula.PerColumn, args: []*value{x}, unfused: func(m Matrix, dst suite.Slice, args []suite.Slice) {
		var sum func(first, step int) uint64
		sum = func(first, step int) uint64 {
			if first+step >= dst.Len() {
				return add(args[0].At(first), suite.Encode(x.elem, ir.NegZero))
			}
			return add(sum(first, 2*step), sum(first+step, 2*step))
		}
		for i := range dst.Len() {
			if i < m.Columns {
				dst.Set(i, sum(i, m.Columns))
			} else {
				dst.Set(i, dst.At(i-m.Columns))
			}
		}
	}})
}
