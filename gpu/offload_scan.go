package gpu

import (
	"context"
	"slices"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/kernels/scan"
	"github.com/devmath-go/devmath/num"
)

// scanKernels make the running sums of rows of about one length. Only segmented rows need totals and a tree.
type scanKernels struct {
	device             *Device
	source             codegen.Scan
	totals, tree, sums *compiled
}

func (d *Device) compileScan(source codegen.Scan) (k scanKernels, err error) {
	k = scanKernels{device: d, source: source}
	if source.Segmented {
		totals, tree := source, codegen.ScanTree{Elem: source.Elem}
		totals.TotalsOnly = true
		if k.totals, err = cached(d, totals, func(*compiled) codegen.Source { return totals }); err != nil {
			return k, err
		}
		if k.tree, err = cached(d, tree, func(*compiled) codegen.Source { return tree }); err != nil {
			return k, err
		}
	}
	k.sums, err = cached(d, source, func(*compiled) codegen.Source { return source })
	return k, err
}

// compileLongScan returns the kernels for one row of any length.
func (d *Device) compileLongScan(e ir.Elem) (scanKernels, error) {
	return d.compileScan(codegen.Scan{Elem: e, Width: codegen.ScanSegment, Segmented: true})
}

func (k scanKernels) enqueue(s driver.Stream, o codegen.ScanOperands) (err error) {
	grid, args := k.source.Launch(o)
	if o.Segments() > 1 {
		err = k.device.launchBlocks(k.totals, s, grid, args)
	}
	for span := 1; 2*span <= o.Segments() && err == nil; span *= codegen.ScanTreeGrowth {
		treeGrid, treeArgs := codegen.ScanTree{Elem: k.source.Elem}.Launch(o, span)
		err = k.device.launchBlocks(k.tree, s, treeGrid, treeArgs)
	}
	if err != nil {
		return err
	}
	return k.device.launchBlocks(k.sums, s, grid, args)
}

// addScanTotals gives a job that counts in rows the room in which its scans keep the totals of their segments.
func (j *graphJob) addScanTotals() {
	if j.unit > codegen.ScanSegment && slices.ContainsFunc(j.chain.Kernels, func(k formula.Kernel) bool { return k.Graph.Scans() }) {
		room := view{Span: operand.Span{Size: ir.Float64.Size()}}
		j.scanTotals, j.flows = len(j.flows), append(j.flows, flow{view: room, route: scratch, width: ceilDiv(j.unit, codegen.ScanSegment)})
	}
}

// compileScanLink returns the enqueuer of a link that is a scan, in a job that counts in rows.
func (o *offload) compileScanLink(j *graphJob, k formula.Kernel) (enqueuer, error) {
	kernels, err := o.device.compileScan(codegen.ScanFor(k.Graph.Outputs[0].Elem, j.unit))
	return func(s driver.Stream, at []driver.Pointer, rows int) error {
		addresses, strides := j.arguments(k, at), append(j.strides(k), 0) // an input with a value for each column has the stride 0
		return kernels.enqueue(s, codegen.ScanOperands{
			Dst: addresses[0], X: addresses[1], DstStride: int(strides[0]), XStride: int(strides[1]),
			Rows: rows, Columns: j.unit, Totals: uint64(at[j.scanTotals]),
		})
	}, err
}

// scanPass makes a pass that is a scan. After a failure, rest makes the remainder of it on the CPU.
func (o *offload) scanPass(g *formula.Graph, m *formula.Memory, row int) (rest func() error, err error) {
	j := o.passJob(g, m, row)
	return o.device.scan(o.ctx, g.Outputs[0].Elem, j.flows[0], j.flows[1])
}

// scan makes the running sums of one row. If dst is staged, rest can finish them on the CPU after a failure.
func (d *Device) scan(ctx context.Context, e ir.Elem, dst, x flow) (rest func() error, err error) {
	if e == ir.Float32 {
		s := &rowScan[float32]{ctx: ctx, dst: dst, x: x}
		return s.finishOnCPU, s.run(d)
	}
	s := &rowScan[float64]{ctx: ctx, dst: dst, x: x}
	return s.finishOnCPU, s.run(d)
}

// A rowScan takes a row in pieces that are subtrees. Each needs the totals of those before, so they go one at a time.
type rowScan[T num.Float] struct {
	ctx    context.Context
	dst, x flow // what is left of them
	state  scan.State[T]
}

func (s *rowScan[T]) skip(length int) {
	s.dst.view, s.x.view = s.dst.cut(length, s.dst.Len-length), s.x.cut(length, s.x.Len-length)
}

func (s *rowScan[T]) run(d *Device) error {
	kernels, err := d.compileLongScan(formula.ElemOf[T]())
	if err != nil {
		return err
	}
	// A quarter of the lane is left for the carries and for padding.
	piece, elements := largestPiece, job{flows: []flow{s.dst, s.x}}
	for piece > 2*codegen.ScanSegment && elements.layOut(piece)+piece/codegen.ScanSegment*s.x.Size > d.lanes.bytes*3/4 {
		piece /= 2
	}
	for s.x.Len > 0 {
		length := min(piece, s.x.Len)
		total := make([]T, 1)
		if _, err := d.runPieces(s.ctx, s.pieceJob(kernels, length, total)); err != nil {
			return err
		}
		if s.skip(length); s.x.Len > 0 {
			s.state.Skip(length, total[0])
		}
	}
	return nil
}

// pieceJob returns the job for the next piece, which counts as one element. Unless that is the last, it gives its total.
func (s *rowScan[T]) pieceJob(kernels scanKernels, length int, total []T) job {
	o := codegen.ScanOperands{Rows: 1, Columns: length, CarryCount: len(s.state.Carries())}
	j := job{n: 1}
	add := func(f flow, length int) (index int) {
		f.Len, f.whole = length, true
		j.flows = append(j.flows, f)
		return len(j.flows) - 1
	}
	dst, x := add(s.dst, length), add(s.x, length)
	// Where there is no use for one of these, another address stands in for it.
	totals, carries, root := x, x, x
	if o.Segments() > 1 {
		totals = add(flow{view: viewOf(Host[T](nil)), route: scratch}, o.Segments())
	}
	if o.CarryCount > 0 {
		carries = add(flow{view: viewOf(Host(s.state.Carries())), route: staged}, o.CarryCount)
	}
	isLast := length == s.x.Len
	if !isLast {
		root = add(flow{view: viewOf(Host(total)), route: staged, output: true}, 1)
	}
	j.enqueue = func(stream driver.Stream, at []driver.Pointer, _ int) error {
		o.Dst, o.X, o.Totals, o.Carries = uint64(at[dst]), uint64(at[x]), uint64(at[totals]), uint64(at[carries])
		if err := kernels.enqueue(stream, o); err != nil || isLast {
			return err
		}
		return kernels.device.driver.Copy(stream, at[root], at[totals]+driver.Pointer((o.Segments()-1)*s.x.Size), s.x.Size)
	}
	return j
}

func (s *rowScan[T]) finishOnCPU() error {
	const piece = 1 << 17 // between looks at the context
	for s.x.Len > 0 {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		length := min(piece, s.x.Len)
		s.state.Add(operand.Slice[T](s.dst.Span)[:length], operand.Slice[T](s.x.Span)[:length])
		s.skip(length)
	}
	return nil
}
