package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A worker is the memory of one of a run's goroutines.
type worker struct {
	run   *Run
	index int
	frame frame
	help  func() // made once, so that starting a goroutine allocates nothing

	// For a long row that the worker is in charge of:
	rowMemory formula.RowMemory
	own       job
	partials  []float64 // for each reduction of a pass, the ir.FoldColumns results that each chunk leaves
}

// work takes chunks until there are none, or the run should stop.
func (w *worker) work(j *job) {
	switch j.unit {
	case longRows:
		w.resetRowMemory()
	case shortRows, columns:
		w.frame.load(j.plan, j.memory, j.tileRows, j.tileColumns)
		w.frame.repeatColumns()
	}
	defer w.frame.flush()
	for end := j.first; end < j.end; {
		chunk := int(j.taken.Add(1) - 1)
		first := j.first + chunk*j.chunk
		if end = min(first+j.chunk, j.end); first >= end || w.run.shouldStop() {
			return
		}
		switch j.unit {
		case shortRows:
			w.chunkOfRows(j, first, end)
		case longRows:
			w.computeLongRow(first, 1)
		case columns:
			w.chunkOfColumns(j, chunk, first, end)
		case branches:
			w.run.phased.sum.summers[w.index].sumBranch(first)
		}
	}
}

// tile computes one, and reports whether the run went on to its end.
func (w *worker) tile(row, rows, column, columns int) bool {
	w.frame.moveTo(row, column)
	if w.frame.compute(w.run.ctx, rows, columns) != nil {
		w.run.stopped.Store(true)
		return false
	}
	return true
}

func (w *worker) chunkOfRows(j *job, first, end int) {
	for row := first; row < end; row += j.tileRows {
		if !w.tile(row, min(j.tileRows, end-row), 0, j.tileColumns) {
			return
		}
	}
}

// chunkOfColumns leaves the partial results of any reductions with the leader.
func (w *worker) chunkOfColumns(j *job, chunk, first, end int) {
	w.frame.startReductions()
	for column := first; column < end; column += j.tileColumns {
		if !w.tile(j.row, 1, column, min(j.tileColumns, end-column)) {
			return
		}
	}
	for i := range j.plan.folds {
		w.frame.endReduction(i, j.partials(i), chunk)
	}
}

// partials returns where the chunks leave their results for one reduction.
func (t *task) partials(reduction int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(t.leader.partials[reduction*t.chunks()*ir.FoldColumns:]))
}

func (w *worker) resetRowMemory() { w.rowMemory.PlaceOnHost(w.rowMemory.Reset(&w.run.Binding)) }

// computeLongRow leads so many workers through the passes of a row.
func (w *worker) computeLongRow(row, workers int) {
	r, m := w.run, &w.rowMemory
	m.Load(row)
	for _, pass := range r.program.passes {
		if pass.scalars != nil && w.frame.computeScalars(r.ctx, pass.scalars.tiled, &m.Memory) != nil {
			r.stopped.Store(true)
			return
		}
		if pass.elements != nil && pass.elements.graph.Guard.Needed(&m.Memory) {
			w.computeColumns(r.planFor(pass.elements), &m.Memory, row, 0, r.Columns, workers)
		}
		if r.stopped.Load() {
			return
		}
	}
	m.Store(row)
}

// computeColumns leads so many workers through some columns of a row, and finishes the plan's reductions.
func (w *worker) computeColumns(p *plan, m *formula.Memory, row, first, end, workers int) {
	if p.scans {
		workers = 1 // as each tile needs the totals of those before
	}
	tile := p.tileLength(m)
	chunk := tile * cost.TilesPerChunk((end-first)/tile, p.time(1, tile), workers)
	if p.direct() {
		tile = chunk
	}
	t := task{
		unit: columns, leader: w, plan: p, memory: m, row: row,
		first: first, end: end, chunk: chunk, tileRows: 1, tileColumns: min(tile, end-first),
	}
	w.partials = grown(w.partials, len(p.folds)*t.chunks()*ir.FoldColumns)
	w.run.do(&w.own, t, workers)
	for i := 0; i < len(p.folds) && !w.run.stopped.Load(); i++ {
		w.frame.finishReduction(i, t.partials(i), t.chunks())
	}
}

// grown returns s with the given length, and any contents.
func grown[T any](s []T, length int) []T {
	if length > cap(s) {
		return make([]T, length)
	}
	return s[:length]
}
