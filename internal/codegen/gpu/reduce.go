package gpu

import "github.com/devmath-go/devmath/internal/ir"

// A row is reduced in lines of 16, in the order that package ir describes. The 16 columns of the lines are called lanes here.
// A team is made of groups of 16 threads, one thread for each lane. Each group takes one
// subtree of lines, and the groups then meet in shared memory.
const lanes = ir.FoldColumns

// A Reducer is the operation of a reduction.
type Reducer = *ir.Reducer

// reduceLanes reduces each output of the work by its reducer, as far as one line. Each thread takes
// so many lines, which must be a power of two. It returns the results of the thread's lane.
func (t *team) reduceLanes(w *work, reducers []Reducer, lines int) []value {
	lane := t.and(t.inTeam, t.int32(lanes-1))
	first := t.add(t.multiply(t.subtract(t.inTeam, lane), t.int32(lines)), lane)
	results := t.reduceSubtree(w, reducers, first, lines)
	if groups := t.size / lanes; groups > 1 {
		inFirstGroup := t.add(t.subtract(t.inBlock, t.inTeam), lane)
		for i, r := range reducers {
			results[i] = t.exchange(r, results[i], inFirstGroup, lanes, groups)
		}
	}
	return results
}

// finish combines the results of the lanes, and gives every thread that of the row.
func (t *team) finish(r Reducer, ofLane value) value {
	ofRow := t.exchange(r, ofLane, t.subtract(t.inBlock, t.inTeam), 1, lanes)
	return t.apply(r.Elem, func(x ...*ir.Node) *ir.Node { return r.Finish(x[0]) }, ofRow)
}

// storeLine writes the results of the lanes to an array that has a line for each team.
func (t *team) storeLine(array value, e ir.Elem, ofLane value) {
	line := t.advance(array, e, t.multiply(t.row, t.int64(lanes)))
	t.store(t.inFirst(lanes), place{elem: e, address: t.advance(line, e, t.inTeam)}, ofLane)
}

// exchange has every thread of the block show v, and combines those of count threads, from first on and a stride apart.
//
// Two areas take turns. A thread can be at most one barrier ahead of another, so none writes an area that is still being read.
func (t *team) exchange(r Reducer, v, first value, stride, count int) value {
	const areaBytes = 8 * Threads
	areas, area := t.sharedMemory(2*areaBytes), t.exchanges%2*areaBytes
	t.exchanges++
	t.store(always, place{r.Elem, t.advance(areas, r.Elem, t.inBlock), area}, v)
	t.barrier()
	address, values := t.advance(areas, r.Elem, first), make([]value, count)
	for i := range values {
		values[i] = t.load(always, v.Type, place{r.Elem, address, area + i*stride*r.Elem.Size()})
	}
	return t.apply(r.Elem, r.Combine, values...)
}

// reduceSubtree reduces one lane of so many lines, from the column first on. It takes a batch at a time.
// Finished subtrees wait for their partners as the ones of a binary counter do: at most one of each size.
func (t *team) reduceSubtree(w *work, reducers []Reducer, first value, lines int) []value {
	batches := lines / w.batch
	if batches == 1 {
		return t.reduceBatch(w, reducers, first)
	}
	top := log2(batches)
	waiting := t.identities(reducers, top+1) // by level: a subtree of 2**level batches
	done := t.variable(t.int32(0))

	var carry func(level int, subtree []value)
	carry = func(level int, subtree []value) {
		bit := t.and(done, t.int32(1<<level))
		t.assignAll(t.op(ir.OpIEqual, bit, t.int32(0)), waiting[level], subtree)
		if level < top {
			t.when(t.less(t.int32(0), bit), func() { carry(level+1, t.combineAll(reducers, waiting[level], subtree)) })
		}
	}
	t.repeat(func() value {
		carry(0, t.reduceBatch(w, reducers, t.add(first, t.multiply(done, t.int32(w.batch*lanes)))))
		t.assign(always, done, t.add(done, t.int32(1)))
		return t.less(done, t.int32(batches))
	})
	return waiting[top]
}

// reduceBatch reduces one lane of a batch of lines, from the column first on.
func (t *team) reduceBatch(w *work, reducers []Reducer, first value) []value {
	terms := t.identities(reducers, w.batch) // by line
	if w.onlyLoads() {
		// With nothing to compute, loads go straight to the terms, which takes far fewer registers.
		for line, p := range t.positions(w, t.cursorAt(first), lanes, w.batch) {
			inRow := t.inRow(p)
			for i, store := range w.whole.Stores {
				t.loadInto(inRow, terms[line][i], w.placeOf(store.Args[0], p))
			}
		}
		return t.combineAll(reducers, terms...)
	}
	t.when(t.less(first, t.length), func() {
		t.computeBatch(w, first, lanes, func(p position, valid value, results []value) {
			if p.column == first {
				t.assignAll(valid, terms[p.offset/lanes], results)
				return
			}
			// After a rare path, the line is known only at run time.
			offset := t.subtract(p.column, first)
			for line := range terms {
				t.assignAll(t.and(valid, t.op(ir.OpIEqual, offset, t.int32(line*lanes))), terms[line], results)
			}
		})
	})
	return t.combineAll(reducers, terms...)
}

// onlyLoads reports whether each output of the work is one of its input arrays.
func (w *work) onlyLoads() bool {
	for _, store := range w.whole.Stores {
		if v := store.Args[0]; v.Op != ir.OpLoad || w.operands[v.Param].space == none {
			return false
		}
	}
	return true
}

// identities returns count sets of variables, each with the identity of every reducer.
func (t *team) identities(reducers []Reducer, count int) [][]value {
	sets := make([][]value, count)
	for i := range sets {
		for _, r := range reducers {
			sets[i] = append(sets[i], t.variable(t.constant(r.Elem.Lane(), r.Identity)))
		}
	}
	return sets
}

func (t *team) assignAll(cond value, variables, values []value) {
	for i, v := range variables {
		t.assign(cond, v, values[i])
	}
}

// combineAll combines sets that have a value for each reducer into one such set.
func (t *team) combineAll(reducers []Reducer, sets ...[]value) []value {
	results := make([]value, len(reducers))
	for i, r := range reducers {
		var values []value
		for _, set := range sets {
			values = append(values, set[i])
		}
		results[i] = t.apply(r.Elem, r.Combine, values...)
	}
	return results
}
