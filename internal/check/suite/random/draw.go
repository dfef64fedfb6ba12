package random

import (
	"math/rand/v2"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// sequences has the step for each function of the random family.
var sequences = map[string]func(seed, n v) v{
	"RandomBitsU32": expr.RandomBits[v, v],
	"UniformF32":    expr.Uniform[float32, v, v], "UniformF64": expr.Uniform[float64, v, v],
	"NormalF32": expr.Normal[float32, v, v], "NormalF64": expr.Normal[float64, v, v],
}

// draw adds random numbers as an output. Half are consecutive, which a CPU computes in a way of its own.
func (w *writer) draw() {
	seed, n := w.valueOfType(ir.Uint64), w.valueOfType(ir.Uint64)
	if w.IntN(2) == 0 {
		seed, n = w.single(), w.consecutive()
	}
	w.drawBy(oneOf(w, suite.Sequences()...), seed, n)
}

func (w *writer) consecutive() *value {
	return w.call("IntAdd", ir.Variant{T: ir.Uint64}, w.positionOf(ir.Uint64, formula.PerElement), w.single())[0]
}

func (w *writer) drawBy(s suite.Sequence, seed, n *value) {
	y := w.add(sequences[s.Name()](seed.Value, n.Value), s.Elem, func(_ Matrix, dst suite.Slice, args []suite.Slice) {
		// One call serves each run of consecutive numbers.
		for i, end := 0, 0; i < dst.Len(); i = end {
			seed, first := args[0].At(i), args[1].At(i)
			for end < dst.Len() && args[0].At(end) == seed && args[1].At(end) == first+uint64(end-i) {
				end++
			}
			s.Draw(dst.Cut(i, end), seed, first)
		}
	}, seed, n)
	if varies(y) {
		w.output(y)
	}
}

// single returns a constant or a parameter, for a seed or an offset.
func (w *writer) single() *value {
	if w.IntN(2) == 0 {
		return w.constant(ir.Uint64, oneOf(w, suite.EdgeOffsets...))
	}
	parameter := w.input(ir.Uint64, formula.Uniform)
	w.ports[len(w.ports)-1].draw = func(r *rand.Rand, _ int) uint64 { return suite.EdgeOffsets[r.IntN(len(suite.EdgeOffsets))] }
	return parameter
}
