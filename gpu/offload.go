package gpu

import (
	"cmp"
	"context"
	"slices"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/run"
)

// An offload is one run of a formula on a device.
type offload struct {
	*run.Run
	ctx    context.Context
	device *Device
	// resumable asks that a failure leave the inputs of unfinished pieces as they were.
	resumable bool
	// rest computes on the CPU what a failure left undone.
	rest func() error
}

// The elements that a team of threads takes of a long row.
const (
	outputSegment   = 1024
	reducingSegment = 8192
)

func (o *offload) compute() error {
	for i := range o.Args {
		if err := o.device.check(o.view(i)); err != nil {
			return err
		}
	}
	if err := o.ctx.Err(); err != nil || o.Rows == 0 {
		return err
	}
	// One block takes about as long for this many elements as the launches of a long row do.
	const columnsPerLaunch = 32 << 10
	g := o.Program.Graph
	if o.Rows > 1 && o.Columns/columnsPerLaunch < o.Rows {
		if j := o.rowsJob(g); j.layOut(1) <= o.device.lanes.bytes {
			left, err := o.launch(j, g, o.Columns, o.Columns)
			o.rest = func() error { return left.each(o.Compute) }
			return err
		}
	}
	for row := range o.Rows {
		if err := o.longRow(row); err != nil {
			return err
		}
	}
	return nil
}

func (o *offload) view(port int) view {
	a := &o.Args[port]
	root, _ := a.Buffer.(*bufferRoot)
	return view{Span: a.Span, elem: a.Elem, buffer: root}
}

// arrays returns the ports that a graph uses, but for scalars.
func arrays(g *formula.Graph) []int {
	return slices.DeleteFunc(g.Used(), func(port int) bool { return g.Ports[port].Shape == formula.Uniform })
}

func (o *offload) flow(port int, v view) flow {
	f := o.device.flowOf(v, o.Program.Graph.Ports[port].Output)
	if f.output && o.resumable && o.InPlace {
		f.route = staged // which writes a piece only once it has succeeded
	}
	return f
}

// rowsJob counts in rows.
func (o *offload) rowsJob(g *formula.Graph) job {
	j := job{n: o.Rows, largest: largestPiece / codegen.Threads}
	for _, port := range arrays(g) {
		f := o.flow(port, o.view(port))
		if f.whole = g.Ports[port].Shape == formula.PerColumn; g.Ports[port].Shape == formula.PerElement {
			f.width = o.Columns
		}
		j.flows = append(j.flows, f)
	}
	return j
}

// partJob counts in the first n columns of a row.
func (o *offload) partJob(g *formula.Graph, row, n int) job {
	j := job{n: n}
	for _, port := range arrays(g) {
		shape := g.Ports[port].Shape
		whole, length := shape == formula.PerRow, n
		if whole {
			length = 1
		}
		f := o.flow(port, o.view(port).cut(o.Index(shape, row, 0), length))
		f.whole = whole
		j.flows = append(j.flows, f)
	}
	return j
}

// kernel returns what enqueues a graph, given the address of each array that it uses and the number of elements.
func (o *offload) kernel(g *formula.Graph, length int) (enqueuer, error) {
	source := codegen.FormulaFor(g, length)
	c, err := o.device.compileFormula(o.Program, source)
	if err != nil {
		return nil, err
	}
	used, cells := g.Used(), map[int]formula.Cell{}
	for _, port := range used[len(g.Outputs):] {
		if port >= len(o.Args) {
			cells[port] = o.Reduced()[port]
		} else if g.Ports[port].Shape == formula.Uniform {
			cells[port] = o.Args[port].Cell
		}
	}
	return func(s driver.Stream, addresses []driver.Pointer, count int) error {
		var args []uint64
		for _, port := range used {
			if cell, scalar := cells[port]; scalar {
				args = append(args, uint64(cell))
			} else {
				args, addresses = append(args, uint64(addresses[0])), addresses[1:]
			}
		}
		blocks, sizes := source.Grid(count, length)
		return o.device.launchBlocks(c, s, blocks, append(args, sizes...))
	}, nil
}

// launch does a job that counts in units of so many elements, and returns what it left undone.
func (o *offload) launch(j job, g *formula.Graph, length, unit int) (left spans, err error) {
	enqueue, err := o.kernel(g, length)
	if err != nil {
		return spans{{0, j.n}}, err
	}
	j.enqueue = func(s driver.Stream, at []driver.Pointer, count int) error { return enqueue(s, at, count*unit) }
	return o.device.runPieces(o.ctx, j)
}

// longRow computes a row in passes.
func (o *offload) longRow(row int) (err error) {
	passes := o.Program.Passes()
	o.rest = func() error { return o.Compute(row, o.Rows) }
	for _, g := range passes.Reducing {
		if err := o.reduce(g, row); err != nil {
			return err
		}
	}
	var left spans
	onCPU := func(g *formula.Graph) func(first, end int) error {
		return func(first, end int) error { return o.ComputePass(g, row, first, end) }
	}
	o.rest = func() error {
		return cmp.Or(left.each(onCPU(passes.Elements)), onCPU(passes.Row)(0, 1), o.Compute(row+1, o.Rows))
	}
	if g := passes.Elements; g.Outputs != nil && o.Columns > 0 {
		if left, err = o.launch(o.partJob(g, row, o.Columns), g, outputSegment, 1); err != nil {
			return err
		}
	}
	j := o.partJob(passes.Row, row, 1)
	if !slices.ContainsFunc(j.flows, func(f flow) bool { return f.route == resident }) {
		// It fails only by being cancelled, after which nothing is resumed.
		return onCPU(passes.Row)(0, 1)
	}
	_, err = o.launch(j, passes.Row, 1, 1)
	return err
}
