package run

import (
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// Times in nanoseconds, by the estimates of plans.
const (
	leastPerWorker = 30e3  // less would not repay waking a thread
	longestChunk   = 100e3 // which is how long a cancelled run may go on
)

// A task is what a job covers, which workers take a chunk at a time.
type task struct {
	plan                  *plan // nil if each chunk is one long row
	leader                *worker
	row                   int // of which a part is computed
	first, end, chunk     int // columns of that row, or else rows
	tileRows, tileColumns int
}

type job struct {
	task
	taken   atomic.Int64 // chunks
	helpers sync.WaitGroup
}

func (t *task) chunks() int { return (t.end - t.first + t.chunk - 1) / t.chunk }

// workersFor returns how many goroutines are worth using on work of the given time.
func (r *Run) workersFor(time float64) int {
	if time < 2*leastPerWorker || r.Cores == 1 {
		return 1
	}
	workers := int(min(time/leastPerWorker, float64(runtime.GOMAXPROCS(0))))
	if r.Cores > 0 {
		return min(workers, r.Cores)
	}
	return workers
}

// tilesPerChunk returns a power of two, small enough for the workers to end together.
func tilesPerChunk(tiles int, tileTime float64, workers int) int {
	const chunksEach = 16
	most := int(longestChunk / (tileTime + 1))
	if workers > 1 {
		most = min(most, tiles/(workers*chunksEach))
	}
	return 1 << bits.Len(uint(most/2))
}

// do has the leader of a task carry it out, with helpers if there is more than one worker.
func (r *Run) do(j *job, t task, workers int) {
	j.task, j.taken = t, atomic.Int64{}
	if workers == 1 {
		t.leader.work(j)
		return
	}
	r.shared = j
	for i := 1; i < min(workers, t.chunks()); i++ {
		j.helpers.Add(1)
		go r.worker(i).help()
	}
	t.leader.work(j)
	j.helpers.Wait()
}

func (r *Run) worker(i int) *worker {
	if i == len(r.workers) {
		w := &worker{run: r}
		w.help = func() {
			w.work(r.shared)
			r.shared.helpers.Done()
		}
		r.workers = append(r.workers, w)
	}
	return r.workers[i]
}

// work takes chunks until there are none, or the run is cancelled.
func (w *worker) work(j *job) {
	if j.plan != nil {
		w.prepare(j)
	}
	for end := j.first; end < j.end; {
		chunk := int(j.taken.Add(1) - 1)
		first := j.first + chunk*j.chunk
		end = min(first+j.chunk, j.end)
		switch {
		case first >= end || w.run.cancelled():
			return
		case j.plan == nil:
			w.longRow(first, 1)
		case j.plan.graph.Part:
			w.part(j, chunk, first, end)
		default:
			for row := first; row < end; row += j.tileRows {
				w.tile(j.plan, row, min(j.tileRows, end-row), 0, j.tileColumns)
			}
		}
	}
}

// part computes one chunk of a long row, and leaves its reductions with the leader.
func (w *worker) part(j *job, chunk, first, end int) {
	for i, f := range j.plan.folds {
		f.start(&w.trees[i])
	}
	for column := first; column < end; column += j.tileColumns {
		w.tile(j.plan, j.row, 1, column, min(j.tileColumns, end-column))
	}
	for i, f := range j.plan.folds {
		f.end(&w.trees[i], j.partial(i), chunk)
	}
}

// partial returns the rows that the chunks leave of one fold.
func (j *job) partial(fold int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(j.leader.partials[fold*j.chunks()*ir.FoldColumns:]))
}

// longRow computes a row in passes.
func (w *worker) longRow(row, workers int) {
	long := w.run.Program.long()
	for _, p := range long.reducing {
		w.pass(p, row, 0, w.run.Columns, workers)
	}
	w.pass(long.elements, row, 0, w.run.Columns, workers)
	w.pass(long.row, row, 0, 1, 1)
}

// pass computes some columns of a row, and finishes any reductions.
func (w *worker) pass(p *plan, row, first, end, workers int) {
	if len(p.graph.Outputs) == 0 || w.run.stopped.Load() {
		return
	}
	tile := w.run.tileLength(p)
	chunk := tile * tilesPerChunk((end-first)/tile, p.time(1, tile), workers)
	t := task{plan: p, leader: w, row: row, first: first, end: end, chunk: chunk, tileRows: 1, tileColumns: tile}
	if p.folds != nil {
		w.partials, w.trees = grown(w.partials, len(p.folds)*t.chunks()*ir.FoldColumns), grown(w.trees, p.trees)
	}
	if first < end {
		w.run.do(&w.own, t, workers)
	}
	w.own.task = t
	for i, f := range p.folds {
		f.each(&w.trees[0], unsafe.Pointer(&w.reductions()[p.graph.Outputs[i].Port]), w.own.partial(i), 1, t.chunks()*ir.FoldColumns)
	}
}

func (w *worker) reductions() []formula.Cell {
	w.reduced = grown(w.reduced, len(w.run.Program.long().Ports))
	return w.reduced
}
