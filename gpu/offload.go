package gpu

import (
	"context"
	"errors"
	"math/bits"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run"
)

// An offload is one run of a formula on a device.
type offload struct {
	*formula.Binding
	ctx    context.Context
	device *Device
	// cpu has the same binding. It computes the scalars between the passes of a long row.
	cpu *run.Run
	// resumable asks that a failure leave the inputs of unfinished pieces as they were.
	resumable bool
	// rest computes on the CPU what a failure left undone. While it is nil, that is everything.
	rest   func() error
	tables *tables // once they are on the device
}

func newOffload(ctx context.Context, d *Device, cpu *run.Run) *offload {
	return &offload{Binding: &cpu.Binding, ctx: ctx, device: d, cpu: cpu}
}

// resume computes on the CPU what a failure left undone.
func (o *offload) resume() error {
	if o.rest == nil {
		return o.cpu.Compute(o.ctx)
	}
	return o.rest()
}

func (o *offload) compute() error {
	for _, a := range o.Arrays {
		if err := o.device.check(viewOfArray(a)); err != nil {
			return err
		}
	}
	if err := o.ctx.Err(); err != nil {
		return err
	}
	if o.Program.Tables() != nil && o.tables == nil {
		return o.withTables()
	}
	if err := o.cpu.Start(o.ctx); err != nil {
		return err
	}
	if o.Program.Phased || o.cpu.Spared() > cost.GPUPhaseNanoseconds {
		return o.inPhases()
	}
	if o.Rows == 0 {
		return nil
	}
	if k := o.loneKernel(); k != nil {
		return o.launchLone(k)
	}
	if o.takesTeamPerRow() {
		if j := o.rowsJob(); j.layOut(1) <= o.device.lanes.bytes {
			left, err := o.launch(j, fitOfRows(o.Rows, o.Columns, j.vector(o.Rows)), o.Columns)
			o.rest = func() error {
				return left.each(func(first, end int) error { return o.cpu.ComputeRows(o.ctx, first, end) })
			}
			return err
		}
	}
	if o.Program.Body.Scans() {
		return o.longRows()
	}
	if q := o.queuePasses(); q != nil {
		return q.compute()
	}
	return o.longRows()
}

// takesTeamPerRow reports whether one launch should take the whole formula, row by row.
func (o *offload) takesTeamPerRow() bool {
	if o.Rows == 1 && !o.Program.Flat {
		return 0 < o.Columns && o.Columns <= cost.LongestSegment
	}
	return o.Columns > 0 && cost.WorthTeamPerRow(o.Rows, o.Columns)
}

func viewOfArray(a formula.Array) view {
	root, _ := a.Buffer.(*bufferRoot)
	return view{Span: a.Span, buffer: root}
}

// rowsJob returns the job for the whole formula, which counts in rows.
func (o *offload) rowsJob() *graphJob {
	j := &graphJob{job: job{n: o.Rows, largest: largestPiece >> bits.Len(uint(min(o.Columns, mostThreads)-1))}, memory: &o.Memory, unit: o.Columns}
	o.addFlows(j, o.Program.Body, func(f *flow, port int, shape formula.Shape) {
		if f.whole = shape == formula.PerColumn; shape == formula.PerElement {
			f.width = o.Columns
		}
		if f.route != scratch {
			f.stride = o.Arrays[port].Stride
		}
		if f.route == pinned && f.stride != 0 {
			f.route = staged // as one copy would take what lies between the rows too
		}
	})
	j.addScanTotals()
	return j
}

// passJob returns the job for one pass over a row, which counts in columns.
func (o *offload) passJob(g *formula.Graph, m *formula.Memory, row int) *graphJob {
	j := &graphJob{job: job{n: o.Columns, least: ir.FoldColumns}, memory: m, unit: 1}
	o.addFlows(j, g, func(f *flow, port int, shape formula.Shape) {
		if f.route != scratch {
			f.view = f.cut(int(m.Start(port, shape, row, 0)-m.Arrays[port].First), o.Columns)
		}
	})
	return j
}

// launch does a job in rows or segments of the given length, and returns what it left undone.
func (o *offload) launch(j *graphJob, fit codegen.Fit, length int) (left spans, err error) {
	if err := o.compile(j, fit, length); err != nil {
		return spans{{0, j.n}}, err
	}
	return o.device.runPieces(o.ctx, j.job)
}

// longRows computes one row after another, each in passes. Their temporaries lie where the
// arrays do: on the host, a row may exceed the device's memory, and the CPU can take over.
func (o *offload) longRows() (err error) {
	m := new(formula.RowMemory)
	if bytes := m.Reset(o.Binding); bytes == 0 || !o.OnDevice() {
		m.PlaceOnHost(bytes)
	} else {
		room, allocErr := o.device.borrow(bytes)
		if allocErr != nil {
			return allocErr
		}
		defer func() { err = errors.Join(err, o.device.giveBack(room)) }()
		m.PlaceOnDevice(room.asBuffer(o.device.card), uintptr(room.address))
	}
	for row := 0; row < o.Rows && err == nil; row++ {
		err = o.longRow(m, row)
	}
	return err
}

func (o *offload) longRow(m *formula.RowMemory, row int) error {
	o.rest = func() error { return o.cpu.ComputeRows(o.ctx, row, o.Rows) }
	m.Load(row)
	if err := o.moveRowValues(m, row, false); err != nil {
		return err
	}
	last := len(o.Program.Passes) - 1
	for i, pass := range o.Program.Passes[:last] {
		if err := o.cpu.ComputeScalars(o.ctx, i, &m.Memory); err != nil {
			return err
		}
		if !pass.Elements.Guard.Needed(&m.Memory) {
			continue
		}
		if err := o.innerPass(pass.Elements, &m.Memory, row); err != nil {
			return err
		}
	}
	if err := o.cpu.ComputeScalars(o.ctx, last, &m.Memory); err != nil {
		return err
	}
	switch g := o.Program.Passes[last].Elements; {
	case g == nil || o.Columns == 0:
	case g.Scans():
		if rest, err := o.scanPass(g, &m.Memory, row); err != nil {
			o.rest = func() error {
				if err := rest(); err != nil {
					return err
				}
				return o.finishOnCPU(m, row, nil)
			}
			return err
		}
	default:
		j := o.passJob(g, &m.Memory, row)
		if left, err := o.launch(j, codegen.Fit{Vector: j.vector(1)}, 0); err != nil {
			o.rest = func() error { return o.finishOnCPU(m, row, left) }
			return err
		}
	}
	m.Store(row)
	return o.moveRowValues(m, row, true)
}

// innerPass makes a pass that is not the last, and so writes only temporaries.
func (o *offload) innerPass(g *formula.Graph, m *formula.Memory, row int) (err error) {
	switch {
	case g.Reduces():
		err = o.reduce(g, m, row)
	case o.Columns == 0:
	case g.Scans():
		_, err = o.scanPass(g, m, row)
	default:
		j := o.passJob(g, m, row)
		_, err = o.launch(j, codegen.Fit{Vector: j.vector(1)}, 0)
	}
	return err
}

// finishOnCPU computes what is left of a row's last pass, and the rows after it.
func (o *offload) finishOnCPU(m *formula.RowMemory, row int, left spans) error {
	err := left.each(func(first, end int) error { return o.cpu.ComputeColumns(o.ctx, &m.Memory, row, first, end) })
	if err != nil {
		return err
	}
	m.Store(row)
	return o.cpu.ComputeRows(o.ctx, row+1, o.Rows)
}

// moveRowValues does for the arrays on the device what Load or Store does for those on the host.
func (o *offload) moveRowValues(m *formula.RowMemory, row int, outputs bool) error {
	var flows []flow // each element on the device, and then its cell
	for i, p := range o.Program.Ports {
		if a := o.Arrays[i]; p.Shape == formula.PerRow && p.Output == outputs && a.Buffer != nil {
			cell := view{Span: operand.Span{Base: unsafe.Pointer(&m.Cells[i]), Len: 1, Size: a.Size}}
			flows = append(flows, o.device.flowOf(viewOfArray(a).cut(row, 1), outputs), o.device.flowOf(cell, !outputs))
		}
	}
	if flows == nil {
		return nil
	}
	return o.device.run(job{n: 1, flows: flows, enqueue: func(s driver.Stream, at []driver.Pointer, _ int) (err error) {
		for i := 0; i < len(at) && err == nil; i += 2 {
			to, from := at[i+1], at[i]
			if outputs {
				to, from = from, to
			}
			err = o.device.driver.Copy(s, to, from, flows[i].Size)
		}
		return err
	}})
}
