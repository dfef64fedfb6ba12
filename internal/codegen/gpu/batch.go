package gpu

import "github.com/devmath-go/devmath/internal/ir"

// An operand is the address of an array, or else a value that is the same along the row.
type operand struct {
	value
	// byColumn says that the array has one row, which serves all. Otherwise it has one after another.
	byColumn bool
	// counts says that there is no array, and the value is the first of a position.
	counts bool
}

// A work is a kernel that a team applies along its row.
type work struct {
	whole, ordinary *ir.Kernel // both lowered
	operands        []operand  // one for each parameter
	// batch is how many elements a thread loads before it computes. To keep the memory
	// busy, the longer a thread works between loads, the more must be in flight.
	batch int
}

func (t *team) newWork(k *ir.Kernel, operands []operand, batch int) *work {
	whole := t.dialect.lower(k)
	return &work{whole, whole.Ordinary(), operands, batch}
}

// A cursor is a column of the team's row.
type cursor struct {
	column value
	index  value // of its element among those of all rows, in 64 bits
	left   value // how many columns there are from this one on
}

func (t *team) cursorAt(column value) cursor {
	return cursor{column, t.add(t.start, t.zeroExtend(column)), t.subtract(t.length, column)}
}

// A position is a constant number of columns after a cursor. An instruction adds that to an address for free.
type position struct {
	cursor
	addresses []value // of the cursor's element in each of a work's arrays, by parameter
	offset    int
}

// positions returns count positions in the work's arrays, from a cursor on and a stride apart.
func (t *team) positions(w *work, c cursor, stride, count int) []position {
	addresses := make([]value, len(w.operands))
	for i, o := range w.operands {
		switch e := w.whole.Params[i].Elem; {
		case o.space == none:
		case o.byColumn:
			addresses[i] = t.advance(o.value, e, c.column)
		default:
			addresses[i] = t.advance(o.value, e, c.index)
		}
	}
	all := make([]position, count)
	for i := range all {
		all[i] = position{c, addresses, i * stride}
	}
	return all
}

// inRow is true if the position is not past the end of the row.
func (t *team) inRow(p position) value { return t.less(t.int32(p.offset), p.left) }

// placeOf returns what a load or a store of the work's kernel touches at a position.
func (w *work) placeOf(access *ir.Node, p position) place {
	e := w.whole.Params[access.Param].Elem
	return place{e, p.addresses[access.Param], p.offset*e.Size() + access.Offset*e.PartSize()}
}

// A sink takes what a kernel's stores give at a position. It must do nothing unless valid is true.
type sink func(p position, valid value, results []value)

// storing returns the sink that writes the work's outputs.
func (t *team) storing(w *work) sink {
	return func(p position, valid value, results []value) {
		for i, store := range w.whole.Stores {
			t.store(valid, w.placeOf(store, p), results[i])
		}
	}
}

// computeBatch applies the work to a batch of columns, from first on and a stride apart. Those past the row's end are left out.
//
// All go through the ordinary path together, which has no branch for a rare case. A loop then loads again
// each one that needs a rare path, and takes it through the whole kernel. So the code has one copy of the rare paths.
func (t *team) computeBatch(w *work, first value, stride int, use sink) {
	at := t.cursorAt(first)
	batch := t.positions(w, at, stride, w.batch)
	if len(w.ordinary.Exits) == 0 {
		t.compute(w, w.ordinary, batch, use, nil)
		return
	}

	pending := t.variable(t.int32(0)) // a bit for each column that is left for later
	t.compute(w, w.ordinary, batch, use, func(i int, exited value) {
		t.assign(exited, pending, t.op(ir.OpOr, pending, t.int32(1<<i)))
	})
	next := cursor{t.variable(at.column), t.variable(at.index), t.variable(at.left)}
	t.while(func() value { return t.less(t.int32(0), pending) }, func() {
		t.when(t.less(t.int32(0), t.and(pending, t.int32(1))), func() {
			t.compute(w, w.whole, t.positions(w, next, stride, 1), use, nil)
		})
		t.assign(always, pending, t.shiftRight(pending, 1))
		t.assign(always, next.column, t.add(next.column, t.int32(stride)))
		t.assign(always, next.index, t.add(next.index, t.int64(stride)))
		t.assign(always, next.left, t.subtract(next.left, t.int32(stride)))
	})
}

// compute applies one of the work's kernels at some positions. It loads for all, then computes
// for all, and then uses the results. If the kernel has exits, postpone is told where one is taken.
func (t *team) compute(w *work, k *ir.Kernel, batch []position, use sink, postpone func(i int, exited value)) {
	valid, loads := make([]value, len(batch)), make([]map[*ir.Node]value, len(batch))
	for i, p := range batch {
		valid[i] = t.inRow(p)
		loads[i] = t.loadAll(w, k, p, valid[i])
	}
	results := make([][]value, len(batch))
	run := func(i int) {
		var exited value
		t.forElement(func() value { return valid[i] })
		results[i], exited = t.inline(k, func(load *ir.Node) value { return loads[i][load] })
		if postpone != nil {
			postpone(i, exited)
			valid[i] = t.op(ir.OpAndNot, valid[i], exited)
		}
	}
	if t.ragged {
		for i, p := range batch {
			t.when(valid[i], func() {
				run(i)
				use(p, valid[i], results[i])
			})
		}
		return
	}
	for i := range batch {
		run(i)
	}
	for i, p := range batch {
		use(p, valid[i], results[i])
	}
}

// loadAll returns the value of each of the kernel's loads at a position.
func (t *team) loadAll(w *work, k *ir.Kernel, p position, inRow value) map[*ir.Node]value {
	values := map[*ir.Node]value{}
	for _, n := range k.Live() {
		if n.Op != ir.OpLoad {
			continue
		}
		switch o := w.operands[n.Param]; {
		case o.counts && o.byColumn:
			values[n] = t.resize(t.add(o.value, t.add(t.zeroExtend(p.column), t.int64(p.offset))), n.Width)
		case o.counts:
			values[n] = t.resize(t.add(o.value, t.add(p.index, t.int64(p.offset))), n.Width)
		case o.space != none:
			values[n] = t.load(inRow, n.Type, w.placeOf(n, p))
		case o.Width < n.Width && w.whole.Params[n.Param].Elem.Unsigned():
			values[n] = t.zeroExtend(o.value)
		default:
			values[n] = t.resize(o.value, n.Width)
		}
	}
	return values
}

// writeRow applies the work to the whole row, and stores its outputs. Neighbouring threads take neighbouring columns.
func (t *team) writeRow(w *work) {
	first := t.variable(t.inTeam)
	t.while(func() value { return t.less(first, t.length) }, func() {
		t.computeBatch(w, first, t.size, t.storing(w))
		t.assign(always, first, t.add(first, t.int32(w.batch*t.size)))
	})
}
