package gpu

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A work is a kernel that a team applies to each element of its row.
type work struct {
	whole, ordinary *ir.Kernel // both lowered
	operations      int        // of the ordinary path
	// loops says that it must not run past the end of a row: on padding, a user's loop might never end.
	loops bool
}

func (t *thread) newWork(k *ir.Kernel) *work {
	whole := t.dialect.lower(k)
	ordinary := whole.Ordinary()
	return &work{whole, ordinary, len(ordinary.Live()), whole.Has(ir.OpLoop)}
}

// compute returns a strip for each output of the work, given one for each input. Past the end of the row, they may hold anything.
func (c *chunk) compute(w *work, inputs []strip) []strip {
	outputs := make([]strip, len(w.whole.Outputs()))
	size := max(cost.Batch(c.vector*c.vectors, len(w.whole.Live()))/c.vector, 1)
	for first := 0; first < c.vectors; first += size {
		b := batch{c, w, inputs, first * c.vector, size * c.vector}
		// Where rows are as long as they happen to be, up to half of the batches lie past their ends.
		needed := always
		if c.end == afterVector && w.operations >= cost.LeastSkippedOperations {
			needed = c.inRow(b.first)
		}
		c.when(needed, func() {
			for i, s := range b.compute() {
				outputs[i] = append(outputs[i], s...)
			}
		})
	}
	return outputs
}

// A batch is some of a thread's vectors, which go through the ordinary path together. That has no branch for
// a rare case. A loop then takes each element that needs a rare path through the whole kernel, so the
// code has one copy of the rare paths for each batch.
type batch struct {
	*chunk
	*work
	inputs       []strip
	first, count int // in elements
}

func (b batch) compute() []strip {
	pending := b.variable(b.int32(0)) // has a bit for each element that needs a rare path
	results := make([][]element, b.count)
	for i := range results {
		run := func() (outputs []element) {
			outputs, exited := b.applyKernel(b.ordinary, b.operands(i))
			if len(b.ordinary.Exits) > 0 {
				if b.lanes == 1 && b.end == afterVector {
					exited = b.both(exited, b.inRow(b.first+i)) // which may be known to be false
				}
				b.assign(exited, pending, b.op(ir.OpOr, pending, b.int32(1<<i)))
			}
			return outputs
		}
		if b.loops {
			b.when(b.inRow(b.first+i), func() { results[i] = run() })
		} else {
			results[i] = run()
		}
	}
	outputs := b.packAll(results)
	if len(b.ordinary.Exits) > 0 {
		for _, s := range outputs {
			for i := range s {
				s[i] = b.copyOf(s[i]) // as an output may be an input, or another output
			}
		}
		b.when(b.notZero(pending), func() { b.mend(outputs, pending) })
	}
	return outputs
}

// operands returns element i of the batch, from each input.
func (b batch) operands(i int) []element { return b.elementsOf(b.inputs, b.first+i) }

func (c *chunk) elementsOf(strips []strip, i int) (elements []element) {
	for _, s := range strips {
		elements = append(elements, c.elementOf(s[i/c.vector], i%c.vector))
	}
	return elements
}

// packAll turns the outputs of each element into the vectors of each output.
func (b batch) packAll(results [][]element) []strip {
	outputs := make([]strip, len(b.whole.Outputs()))
	for i, p := range b.whole.Outputs() {
		for neighbours := range slices.Chunk(results, b.vector) {
			var elements []element
			for _, r := range neighbours {
				elements = append(elements, r[i])
			}
			outputs[i] = append(outputs[i], b.pack(p.Elem, elements))
		}
	}
	return outputs
}

// mend computes the pending elements again, with the whole kernel. Registers cannot be
// indexed, so each turn of the loop selects its operands, and its results' places, from all.
func (b batch) mend(outputs []strip, pending value) {
	operands, results := make([][]element, b.count), make([][]element, b.count)
	for i := range b.count {
		operands[i], results[i] = b.operands(i), b.copyElements(b.elementsOf(outputs, i))
	}
	b.repeat(func() value {
		lowest := b.and(pending, b.subtract(b.int32(0), pending))
		isChosen := func(i int) value { return b.notZero(b.and(lowest, b.int32(1<<i))) }
		chosen := b.copyElements(operands[0])
		for i := 1; i < b.count; i++ {
			cond := isChosen(i)
			for input, e := range operands[i] {
				if e[0] != operands[0][input][0] {
					b.assignAll(cond, chosen[input], e)
				}
			}
		}
		mended, _ := b.applyKernel(b.whole, chosen)
		for i := range b.count {
			b.assignAll(isChosen(i), slices.Concat(results[i]...), slices.Concat(mended...))
		}
		b.assign(always, pending, b.subtract(pending, lowest))
		return b.notZero(pending)
	})
	for i, s := range b.packAll(results) {
		for j, v := range s {
			b.assignAll(always, outputs[i][j].words, v.words)
		}
	}
}

func (t *thread) copyElements(elements []element) (copies []element) {
	for _, e := range elements {
		copies = append(copies, t.variables(e))
	}
	return copies
}

// applyKernel returns an element for each output of a lowered kernel, given one for each input. For exited, see [thread.inline].
func (t *thread) applyKernel(k *ir.Kernel, inputs []element) (outputs []element, exited value) {
	for _, p := range k.Outputs() {
		outputs = append(outputs, make(element, p.Elem.Parts()))
	}
	stored, exited := t.inline(k, func(load *ir.Node) value {
		return t.fromLane(inputs[load.Param-len(outputs)][load.Offset], k.Params[load.Param].Elem, load.Type)
	})
	for i, store := range k.Stores {
		outputs[store.Param][store.Offset] = t.toLane(stored[i], k.Params[store.Param].Elem)
	}
	return outputs, exited
}
