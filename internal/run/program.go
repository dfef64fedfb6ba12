// Package run runs a formula on the kernels of vecmath, a tile at a time, and on all cores.
package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/devmath-go/devmath/internal/formula"
)

// A Program is a formula that is ready to run. Any goroutine may use it.
type Program struct {
	Graph  *formula.Graph
	Stages int // of reductions
	whole  *plan
	long   func() *longPlans // made when first needed: each pass may repeat the steps of those before
	runs   sync.Pool
}

type longPlans struct {
	*formula.Passes
	reducing      []*plan
	elements, row *plan
	cost          float64
}

// Compile plans a graph.
func Compile(g *formula.Graph) *Program {
	return &Program{Graph: g, Stages: len(g.Stages()), whole: newPlan(g), long: sync.OnceValue(func() *longPlans {
		l := &longPlans{Passes: g.Passes()}
		l.elements, l.row = newPlan(l.Elements), newPlan(l.Row)
		l.cost = l.elements.cost
		for i, pass := range l.Reducing {
			l.reducing = append(l.reducing, newPlan(pass))
			l.cost += l.reducing[i].cost
		}
		return l
	})}
}

// Passes returns the graphs that compute a long row.
func (p *Program) Passes() *formula.Passes { return p.long().Passes }

// A Run is a program with its arguments, and the memory to compute it.
type Run struct {
	formula.Binding
	Program *Program
	ctx     context.Context
	stopped atomic.Bool
	workers []*worker
	rows    job
	shared  *job // the one that helpers work on
}

// Start checks the arguments. The run must be released.
func Start(ctx context.Context, program *formula.Opaque[*Program], args []formula.Arg) (*Run, error) {
	switch {
	case program == nil || formula.Reveal(*program) == nil:
		return nil, errors.New("the program was never compiled")
	case ctx == nil:
		return nil, errors.New("the context is nil")
	}
	p := formula.Reveal(*program)
	r, _ := p.runs.Get().(*Run)
	if r == nil {
		r = &Run{Binding: formula.NewBinding(p.Graph), Program: p}
	}
	r.ctx, r.stopped = ctx, atomic.Bool{}
	if err := r.Bind(args); err != nil {
		r.Release()
		return nil, err
	}
	return r, nil
}

// Release keeps the run's memory for another.
func (r *Run) Release() {
	r.ctx = nil
	r.Program.runs.Put(r)
}

// Resident returns an error that names an argument on a device, if there is one.
func (r *Run) Resident() error {
	for i := range r.Args {
		if a := &r.Args[i]; a.Buffer != nil {
			return fmt.Errorf("%s is in the memory of a GPU", a.Name)
		}
	}
	return nil
}

func (r *Run) cancelled() bool {
	if r.ctx.Err() != nil {
		r.stopped.Store(true)
	}
	return r.stopped.Load()
}

// err returns why work was left undone, or nil.
func (r *Run) err() error {
	if r.stopped.Load() {
		return r.ctx.Err()
	}
	return nil
}

// Estimate returns a rough time for the run on one fast core.
func (r *Run) Estimate() time.Duration {
	return time.Duration(r.Program.whole.time(r.Rows, r.Columns))
}

// Compute computes rows first to end-1.
func (r *Run) Compute(first, end int) error {
	if r.cancelled() || first == end {
		return r.err()
	}
	if r.keepsRows() {
		r.shortRows(first, end)
	} else {
		r.longRows(first, end)
	}
	return r.err()
}

func (r *Run) shortRows(first, end int) {
	p, rows := r.Program.whole, end-first
	tileRows, workers := min(max(1, r.tileLength(p)/r.Columns), rows), r.workersFor(p.time(rows, r.Columns))
	chunk := tileRows * tilesPerChunk(rows/tileRows, p.time(tileRows, r.Columns), workers)
	r.do(&r.rows, task{plan: p, leader: r.worker(0), first: first, end: end, chunk: chunk, tileRows: tileRows, tileColumns: r.Columns}, workers)
}

// longRows shares out the rows if there are enough, and otherwise the parts of each.
func (r *Run) longRows(first, end int) {
	const rowsEach = 4
	rows, rowTime := end-first, float64(r.Columns)*r.Program.long().cost
	overRows, withinRow := min(r.workersFor(float64(rows)*rowTime), rows), r.workersFor(rowTime)
	if overRows > withinRow || overRows > 1 && rows >= rowsEach*overRows {
		r.do(&r.rows, task{leader: r.worker(0), first: first, end: end, chunk: 1}, overRows)
		return
	}
	for row := first; row < end && r.err() == nil; row++ {
		r.worker(0).longRow(row, withinRow)
	}
}

// keepsRows reports whether a tile is whole rows. To compute nothing twice, it may fill the second cache.
func (r *Run) keepsRows() bool {
	p := r.Program.whole
	return r.Columns > 0 && (r.Columns <= p.tile || r.Program.Stages > 0 && r.Columns <= secondCache/2/(p.widest*(len(p.slots)+1)))
}

// Reduced returns, by port, where [Run.ComputePass] reads the reductions of its row.
func (r *Run) Reduced() []formula.Cell { return r.worker(0).reductions() }

// ComputePass computes some columns of a row by one of the passes that write outputs.
func (r *Run) ComputePass(g *formula.Graph, row, first, end int) error {
	plans := []*plan{r.Program.long().elements, r.Program.long().row}
	p := plans[slices.IndexFunc(plans, func(p *plan) bool { return p.graph == g })]
	r.worker(0).pass(p, row, first, end, r.workersFor(p.time(1, end-first)))
	return r.err()
}
