package random

import (
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// EveryStep returns formulas that between them have every kind of step that is more than a function of floats.
// A few formulas of [New] would miss some. The seed picks their types and operands.
func EveryStep(seed uint64) (formulas []*Formula) {
	for _, steps := range []func(*writer){(*writer).everyOperator, (*writer).everyReduction, (*writer).everySource} {
		formulas = append(formulas, write(seed, func(w *writer) {
			w.shapes, w.strided = []formula.Shape{formula.Uniform, formula.PerRow, formula.PerColumn, formula.PerElement}, seed%2 == 1
			w.inputOfEachShape()
			steps(w)
		}))
	}
	return formulas
}

// eachFunction calls visit with one kernel that suits of each function that has any.
func (w *writer) eachFunction(suits func(suite.Kernel) bool, visit func(suite.Kernel)) {
	var last *defs.Function
	for _, k := range Kernels() {
		if k.Function != last && suits(k) {
			last = k.Function
			drawn, _ := w.kernelThat(func(k suite.Kernel) bool { return k.Function == last && suits(k) })
			visit(drawn)
		}
	}
}

// valueOf returns a value that the formula has, or else a new input.
func (w *writer) valueOf(e ir.Elem, s formula.Shape) *value {
	if suits := func(v *value) bool { return v.elem == e && v.shape == s }; slices.ContainsFunc(w.values, suits) {
		return w.pick(suits)
	}
	return w.input(e, s)
}

// outputOf adds an output that applies a kernel to a value of the given shape, and to any others.
func (w *writer) outputOf(k suite.Kernel, s formula.Shape) {
	w.output(w.stepWith(k, w.valueOf(operandsOf(k)[0], s), w.valueOfType)[0])
}

// everyOperator has those on integers, bools, complex values and encodings, and the conversions of 8-bit types.
func (w *writer) everyOperator() {
	add := func(k suite.Kernel) { w.outputOf(k, formula.PerElement) }
	w.eachFunction(func(k suite.Kernel) bool {
		return k.IsElementwise() && (k.Function.Family == defs.InternalFamily || k.Function.Name == "Clamp")
	}, add)
	for _, e := range []ir.Elem{ir.Int8, ir.Uint8, ir.Float8E4M3, ir.Float8E5M2} {
		w.eachFunction(func(k suite.Kernel) bool { return k.Function.Name == "Convert" && k.T == e }, add)
		w.eachFunction(func(k suite.Kernel) bool { return k.Function.Name == "Convert" && k.I == e }, add)
	}
}

// everyReduction has each along the rows and over them, and the same of running sums.
func (w *writer) everyReduction() {
	w.eachFunction(func(k suite.Kernel) bool { return k.Lines > 0 }, func(k suite.Kernel) {
		w.outputOf(k, formula.PerElement)
		w.overRowsBy(k, w.valueOf(k.T, formula.PerRow))
	})
	w.eachFunction(suite.Kernel.Scans, func(k suite.Kernel) {
		w.outputOf(k, formula.PerElement)
		w.outputOf(k, formula.PerRow)
	})
	w.columnSum()
}

// everySource has the steps whose values come from no input of their own: positions, random numbers, tables and loops.
func (w *writer) everySource() {
	for _, s := range w.shapes {
		e := oneOf(w, positionTypes...)
		x := w.valueOf(e, formula.PerElement)
		w.output(w.call(map[ir.Kind]string{ir.KindFloat: "Sub", ir.KindInt: "IntSub"}[e.Kind()], x.variant(), x, w.positionOf(e, s))[0])
	}
	for _, s := range suite.Sequences() {
		w.drawBy(s, w.valueOfType(ir.Uint64), w.valueOf(ir.Uint64, formula.PerElement))
		w.drawBy(s, w.single(), w.consecutive())
	}
	first := len(w.values)
	w.gatherFrom(w.table(ir.Float32, 7), w.index(oneOf(w, indexTypes...), formula.PerElement, 7), w.valueOfType(ir.Float32))
	w.loop(1)
	w.loopOf(0, 0)
	for _, v := range w.values[first:] {
		if varies(v) {
			w.output(v)
		}
	}
}
