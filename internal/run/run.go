package run

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/native"
	"github.com/devmath-go/devmath/internal/run/relay"
)

// A Run is a program with its arguments, and the memory to compute it. One goroutine may use it at a time.
type Run struct {
	formula.Binding
	program  *Program
	previous *formula.Binding // what Set falls back on

	layout  layout
	body    *plan
	general variant // of the fused plans that passes look for
	settled bool    // whether no time spent could bring better plans
	// Until then, the estimated nanoseconds of one run in tiles, and of the runs that no account has yet.
	tiledTime, uncounted float64

	inPhases bool // whether Compute takes the phases, and not the body
	phased   *phasedRun

	// A short run is one tile, for which a frame stands ready.
	short    bool
	whole    frame
	uniforms frame

	// While a longer one is computed:
	ctx     context.Context
	stopped atomic.Bool
	workers []*worker // the first is the caller
	rows    job
	shared  *job // the one that the helpers work on
	helpers sync.WaitGroup
	relay   relay.Relay
}

// A layout is what decides the plans of a run, and how its frame is laid out. Most runs have that of the last.
type layout struct {
	target           *vector.Target
	rows, columns    int
	inPlace, strided bool
}

// ErrNilContext is the error of a run that is given no context.
var ErrNilContext = errors.New("the context is nil")

// Release keeps the run's memory for another.
func (r *Run) Release() { r.program.idle.Put(r) }

// Set replaces some arguments with others on the host. After a fault, the run is as it was.
func (r *Run) Set(args []formula.Arg) error {
	if r.previous == nil {
		r.previous = new(formula.Binding)
	}
	r.previous.CopyFrom(&r.Binding)
	err := r.Binding.Set(args)
	if err == nil {
		err = r.CheckOnHost()
	}
	if err != nil {
		r.CopyFrom(r.previous)
		return err
	}
	r.prepare()
	return nil
}

// prepare does all that depends on the arguments, but not on the contents of their arrays.
func (r *Run) prepare() {
	if r.program.uniforms != nil && !r.UniformsKnown && !r.program.uniformsWait {
		r.uniforms.computeScalars(context.Background(), r.program.uniforms.tiled, &r.Memory) // which cannot fail
		r.UniformsKnown = true
	}
	if r.Program.Phased {
		r.inPhases, r.settled = true, true
	} else if now := (layout{native.Target(), r.Rows, r.Columns, r.InPlace, r.Strided}); now != r.layout || r.body == nil || r.Strided && !r.ArraysKnown {
		r.layout = now
		r.arrange()
	} else if r.short && !r.ArraysKnown {
		r.whole.moveTo(0, 0)
	}
	r.ArraysKnown = true
}

// arrange chooses the plans for the layout, and readies the frame of a short run.
func (r *Run) arrange() {
	r.choose()
	r.inPhases = r.Spared() > cost.PhaseNanoseconds
	p, n := r.body, r.Elements()
	oneTile := n <= int64(p.tile) || p.direct() && !r.Strided || r.Rows == 1 && p.fusedFor.columns > 0
	r.short = n > 0 && !r.inPhases && oneTile && !cost.WorthSharing(p.time(r.Rows, r.Columns))
	if r.short {
		r.whole.loadAll(p, &r.Memory)
	}
}

// Estimate returns a rough time for the run on one fast core.
func (r *Run) Estimate() time.Duration {
	if !r.Program.Phased {
		return time.Duration(r.body.time(r.Rows, r.Columns))
	}
	var total time.Duration
	for _, phase := range r.program.phases().list {
		if phase.Over == formula.PerElement {
			total += time.Duration(phase.program.body.tiled.time(r.Rows, r.Columns))
		}
	}
	return total
}

// Start does what each run needs afresh: it describes the tables, and computes the uniform steps that had to wait.
func (r *Run) Start(ctx context.Context) error {
	r.DescribeTables()
	if !r.program.uniformsWait {
		return nil
	}
	return r.uniforms.computeScalars(ctx, r.program.uniforms.tiled, &r.Memory)
}

// Compute computes all the outputs. Like the methods below, it needs its arrays to be on the host.
func (r *Run) Compute(ctx context.Context) error {
	if ctx == nil {
		return ErrNilContext
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := r.Start(ctx); err != nil {
		return err
	}
	if r.inPhases {
		return r.ComputePhases(ctx, onCPU())
	}
	if !r.settled {
		r.tally(ctx)
	}
	if !r.short {
		return r.ComputeRows(ctx, 0, r.Rows)
	}
	return r.whole.computeAll(ctx)
}

// ComputeRows computes rows first to end-1.
func (r *Run) ComputeRows(ctx context.Context, first, end int) error {
	r.begin(ctx)
	switch p := r.body; {
	case first == end:
	case r.Program.Flat && !r.Strided:
		r.worker(0).computeColumns(p, &r.Memory, 0, 0, r.Columns, r.workersFor(p.time(1, r.Columns)))
	case p.holdsRows(r.Columns):
		r.computeShortRows(p, first, end)
	default:
		r.computeLongRows(first, end)
	}
	return r.end()
}

// ComputeScalars computes those of one pass, for a row whose elements a GPU computes.
func (r *Run) ComputeScalars(ctx context.Context, pass int, m *formula.Memory) error {
	if scalars := r.program.passes[pass].scalars; scalars != nil {
		return r.worker(0).frame.computeScalars(ctx, scalars.tiled, m)
	}
	return nil
}

// ComputeColumns computes columns first to end-1 of the last pass, for a row that a GPU left unfinished.
func (r *Run) ComputeColumns(ctx context.Context, m *formula.Memory, row, first, end int) error {
	r.begin(ctx)
	p := r.planFor(r.program.passes[len(r.program.passes)-1].elements)
	r.worker(0).computeColumns(p, m, row, first, end, r.workersFor(p.time(1, end-first)))
	return r.end()
}

func (r *Run) begin(ctx context.Context) {
	r.ctx = ctx
	r.stopped.Store(false)
}

// end returns why work was left undone, or nil.
func (r *Run) end() (err error) {
	if r.stopped.Load() {
		err = r.ctx.Err()
	}
	r.ctx = nil
	return err
}

// shouldStop reports whether the run was cancelled, or one of its goroutines has panicked.
func (r *Run) shouldStop() bool {
	if r.ctx.Err() != nil || r.relay.Failed() {
		r.stopped.Store(true)
	}
	return r.stopped.Load()
}

// computeShortRows takes one or more whole rows as a tile.
func (r *Run) computeShortRows(p *plan, first, end int) {
	rows := end - first
	tileRows := min(p.tileRows(&r.Memory), rows)
	workers := r.workersFor(p.time(rows, r.Columns))
	chunk := tileRows * cost.TilesPerChunk(rows/tileRows, p.time(tileRows, r.Columns), workers)
	if p.direct() && !r.Strided {
		tileRows = chunk
	}
	r.do(&r.rows, task{
		unit: shortRows, leader: r.worker(0), plan: p, memory: &r.Memory,
		first: first, end: end, chunk: chunk, tileRows: tileRows, tileColumns: r.Columns,
	}, workers)
}

// computeLongRows shares out the rows if there are enough, and otherwise the columns of each.
func (r *Run) computeLongRows(first, end int) {
	rows, rowTime := end-first, 0.0
	for _, pass := range r.program.passes {
		if pass.elements != nil {
			rowTime += r.planFor(pass.elements).time(1, r.Columns)
		}
	}
	leader := r.worker(0)
	overRows, withinRow := min(r.workersFor(float64(rows)*rowTime), rows), r.workersFor(rowTime)
	if cost.WorthSharingRows(rows, overRows, withinRow) {
		r.do(&r.rows, task{unit: longRows, leader: leader, first: first, end: end, chunk: 1}, overRows)
		return
	}
	leader.resetRowMemory()
	for row := first; row < end && !r.stopped.Load(); row++ {
		leader.computeLongRow(row, withinRow)
	}
}
