package random

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// Over hundreds of steps, arbitrary functions would leave nothing but NaNs, which hide any mistake.
// So these formulas keep their values small, in a way that depends on every bit.

// Deep returns a formula with a chain of reductions, so long that its passes keep temporaries.
// Along the way it changes type, and goes back to old values of every shape.
func Deep(seed uint64) *Formula {
	const reductions = 22
	return write(seed, func(w *writer) {
		w.inputOfEachShape()
		x := w.values[0]
		for range reductions {
			x = w.mix(x, w.mix(w.reductionOf(x), w.like(x)))
			switch w.IntN(4) {
			case 0:
				x = w.inOtherType(x)
			case 1:
				w.output(w.pick(varies))
			}
		}
		w.output(x)
		w.output(w.reductionOf(x))
	})
}

// Wide returns a formula with so many ports, of which about half are outputs. So many of those are reductions.
func Wide(seed uint64, ports, reductions int) *Formula {
	return write(seed, func(w *writer) {
		for len(w.ports) < ports/2 {
			w.inputOfEachShape()
		}
		// Each input is mixed into one of two running values, from which the outputs branch off.
		running := map[ir.Elem]*value{ir.Float32: w.values[0], ir.Float64: w.values[1]}
		for _, in := range w.values[:len(w.ports)] {
			running[in.elem] = w.sub(in, running[in.elem])
		}
		for len(w.ports) < ports {
			x := w.pick(varies)
			if x = w.sub(running[x.elem], x); ports-len(w.ports) <= reductions {
				x = w.reductionOf(x)
			}
			w.output(x)
		}
	})
}

func (w *writer) inputOfEachShape() {
	w.input(ir.Float32, formula.PerElement)
	w.input(ir.Float64, formula.PerElement)
	w.input(ir.Float32, formula.PerColumn)
	w.input(ir.Float64, formula.PerRow)
	w.input(ir.Float32, formula.Uniform)
}

func (w *writer) sub(x, y *value) *value { return w.call("Sub", x.variant(), x, y)[0] }

// mix returns the fraction of x - y.
func (w *writer) mix(x, y *value) *value { return w.call("Modf", x.variant(), w.sub(x, y))[1] }

func (w *writer) inOtherType(x *value) *value {
	if x.elem == ir.Float32 {
		return w.call("Convert", ir.Variant{T: ir.Float64, I: x.elem}, x)[0]
	}
	return w.call("Convert", ir.Variant{T: ir.Float32, I: x.elem}, x)[0]
}
