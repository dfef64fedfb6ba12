package run

import (
	"runtime"
	"sync/atomic"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A unit is what a task counts in.
type unit uint8

const (
	shortRows unit = iota // several of which may make a tile
	longRows              // each of which one worker computes in passes
	columns               // of one row
	branches              // of the sums of columns
)

// A task is a range of units, which workers take a chunk at a time.
type task struct {
	unit              unit
	leader            *worker // which waits for the others
	first, end, chunk int

	// Unless the units are long rows:
	plan                  *plan
	memory                *formula.Memory
	tileRows, tileColumns int
	row                   int // whose columns are the units
}

func (t *task) chunks() int { return (t.end - t.first + t.chunk - 1) / t.chunk }

// A job is a task in progress.
type job struct {
	task
	taken atomic.Int64 // chunks
}

// workersFor returns how many goroutines are worth using on work of the given time.
func (r *Run) workersFor(time float64) int {
	if !cost.WorthSharing(time) || r.Cores == 1 {
		return 1
	}
	workers := cost.Workers(time, runtime.GOMAXPROCS(0))
	if r.Cores > 0 {
		return min(workers, r.Cores)
	}
	return workers
}

// do has the leader of a task carry it out, with helpers if there is more than one worker.
// A panic of any of them leaves from here, once all have stopped.
func (r *Run) do(j *job, t task, workers int) {
	j.task, j.taken = t, atomic.Int64{}
	if workers = min(workers, t.chunks()); workers <= 1 {
		t.leader.work(j)
		return
	}
	r.shared = j
	r.relay.Begin()
	for i := 1; i < workers; i++ {
		r.helpers.Add(1)
		go r.worker(i).help()
	}
	returned := false
	defer func() {
		if !returned {
			r.stopped.Store(true)
		}
		r.helpers.Wait()
		r.relay.End()
	}()
	j.leader.work(j)
	returned = true
}

// worker returns worker i. Those before it must have been asked for.
func (r *Run) worker(i int) *worker {
	if i == len(r.workers) {
		w := &worker{run: r, index: i}
		w.help = func() {
			defer r.helpers.Done()
			r.relay.Help(func() { w.work(r.shared) })
		}
		r.workers = append(r.workers, w)
	}
	return r.workers[i]
}
