package gpu

import (
	"slices"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A rowWriter writes a formula for one team.
type rowWriter struct {
	*formulaWriter
	*team
	known map[*formula.Node]vector // the values so far that are the same along the row

	// If the row stays in registers, these are its one chunk, and the values so far that it has.
	only *chunk
	held map[*formula.Node]strip
}

// startRow loads what is the same along the row, and if that stays in registers, the arrays that have a row of their own for it.
func (w *formulaWriter) startRow(t *team) *rowWriter {
	r := &rowWriter{formulaWriter: w, team: t, known: map[*formula.Node]vector{}, held: map[*formula.Node]strip{}}
	if t.chunks == 1 {
		r.only = t.chunkAt(t.first)
	}
	for _, n := range w.graph.Nodes {
		if n.Kind != formula.Read {
			continue
		}
		switch port := w.graph.Ports[n.Port]; {
		case port.Shape == formula.Uniform:
			r.known[n] = single(n.Elem, w.ports[n.Port]...)
		case port.Shape == formula.PerRow && port.Position:
			r.known[n] = single(n.Elem, r.startOf(n.Port))
		case port.Shape == formula.PerRow:
			r.known[n] = t.padding(n.Elem, 1)
			t.loadVector(t.hasRow, r.known[n], r.startOf(n.Port), 0)
		case r.only != nil && !port.Position && (port.Shape == formula.PerElement || w.Columns == 0):
			r.held[n] = r.read(r.only, n)
		case !port.Position && port.Shape == formula.PerElement && w.Columns > 0 && w.reduces:
			t.prefetchSpan(n.Elem, r.startOf(n.Port))
		}
	}
	return r
}

// startOf returns the address of a port's first value for the team's row, or that value itself if it has no memory.
// The teams of a lone row share its values for the row, and each has columns of its own.
func (r *rowWriter) startOf(index int) value {
	port, argument := r.graph.Ports[index], r.ports[index][0]
	var skipped value
	switch stride, strided := r.strides[index]; {
	case strided:
		skipped = r.multiply(r.row, stride)
	case port.Shape == formula.PerElement, port.Shape == formula.PerColumn && r.Columns == 0:
		skipped = r.start
	case port.Shape == formula.PerRow && r.Columns > 0:
		skipped = r.row
	default:
		return argument
	}
	if port.Position {
		return r.add(argument, r.resize(skipped, argument.Width))
	}
	return r.advance(argument, port.Elem, skipped)
}

// read returns the strip of a node that is read, known or held.
func (r *rowWriter) read(c *chunk, n *formula.Node) strip {
	if v, known := r.known[n]; known {
		return c.repeated(v)
	}
	switch {
	case r.held[n] != nil:
		return r.held[n]
	case r.graph.Ports[n.Port].Position:
		return c.counting(n.Elem, r.startOf(n.Port))
	}
	return c.loadStrip(n.Elem, r.startOf(n.Port))
}

func (r *rowWriter) isGiven(n *formula.Node) bool {
	_, known := r.known[n]
	return known || r.held[n] != nil
}

// computeAlong returns a strip for each of some values.
func (r *rowWriter) computeAlong(c *chunk, values []*formula.Node) []strip {
	k, nodes := r.graph.KernelFor(formulaEntry, values, r.isGiven)
	inputs := make([]strip, len(nodes))
	for i, n := range nodes {
		inputs[i] = r.read(c, n)
	}
	return c.compute(r.newWork(k), inputs)
}

// computeOnce computes values that are the same along the row.
func (r *rowWriter) computeOnce(values []*formula.Node) {
	if values == nil {
		return
	}
	k, nodes := r.graph.KernelFor(formulaEntry, values, r.isGiven)
	inputs := make([]element, len(nodes))
	for i, n := range nodes {
		inputs[i] = r.known[n].words
	}
	needed := always
	if k.Has(ir.OpLoop) {
		needed = r.hasRow
	}
	r.when(needed, func() {
		outputs, _ := r.applyKernel(r.dialect.lower(k), inputs)
		for i, n := range values {
			r.known[n] = single(n.Elem, outputs[i]...)
		}
	})
}

func (r *rowWriter) write() {
	for i, s := range r.stages {
		// A row that must be read again is swept back and forth, as the cache is likeliest to have what came last.
		backwards := (len(r.stages)-i)%2 == 1
		if r.computeOnce(s.once); s.reductions != nil {
			r.reduce(s, backwards)
		}
	}
	r.writeRowValues()
	r.writeElements(r.stages[len(r.stages)-1].values)
}

// reduce makes the reductions of a stage. It goes backwards only if their order allows.
func (r *rowWriter) reduce(s stage, backwards bool) {
	var reducers []*reducer
	for _, n := range s.reductions {
		reducers = append(reducers, r.newReducer(n.Instance))
		backwards = backwards && reducers[len(reducers)-1].anyOrder
	}
	start := func(c *chunk, terms []strip) (partials []*partial) {
		for i, fold := range reducers {
			partials = append(partials, c.startPartial(fold, terms[i]))
		}
		return partials
	}

	var partials []*partial
	if r.only != nil {
		strips := r.computeAlong(r.only, slices.Concat(s.values, s.kept))
		for i, n := range s.kept {
			r.held[n] = strips[len(s.values)+i]
		}
		partials = start(r.only, strips)
		for _, p := range partials {
			r.joinLines(p)
		}
	} else {
		partials = r.joinChunks(reducers, backwards, func(c *chunk) []*partial { return start(c, r.computeAlong(c, s.values)) })
	}
	if !r.sharesBlock() {
		r.joinWarps(partials, r.warpsInTeam)
	}

	for i, p := range partials {
		if r.graph.Part {
			line := r.advance(r.ports[r.graph.Outputs[i].Port][0], p.Elem, r.multiply(r.row, r.int64(ir.FoldColumns)))
			r.when(r.equal(r.warp, r.int32(0)), func() { r.storeLine(p, line) })
		} else {
			r.known[s.reductions[i]] = single(p.Elem, r.finish(p))
		}
	}
}

// writeRowValues writes the outputs that are the same along the row.
func (r *rowWriter) writeRowValues() {
	outputs := slices.DeleteFunc(slices.Clone(r.graph.Outputs), func(o formula.Output) bool { return r.known[o.Node].words == nil })
	if len(outputs) == 0 {
		return
	}
	if slices.ContainsFunc(r.graph.Nodes, func(n *formula.Node) bool { return n.Kind == formula.Read && n.Shape == formula.PerRow }) {
		r.barrier() // as an output may be that input, which other threads have yet to read
	}
	writes := r.isFirst()
	if r.Columns == 0 {
		writes = r.both(writes, r.equal(r.row, r.int64(0)))
	}
	for _, o := range outputs {
		r.storeVector(writes, r.known[o.Node], r.startOf(o.Port), 0)
	}
}

// writeElements writes the outputs that have a value for each element. It goes backwards.
func (r *rowWriter) writeElements(values []*formula.Node) {
	write := func(c *chunk) {
		strips := r.computeAlong(c, values)
		for _, o := range r.graph.Outputs {
			if o.Shape == formula.PerElement {
				c.storeStrip(strips[0], r.startOf(o.Port))
				strips = strips[1:]
			}
		}
	}
	switch {
	case values == nil:
	case r.only != nil:
		write(r.only)
	default:
		left := r.variable(r.chunksInRow())
		r.while(func() value { return r.notZero(left) }, func() {
			r.assign(always, left, r.subtract(left, r.int32(1)))
			r.onChunk(left, write)
		})
	}
}
