package gpu

import (
	"slices"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
	"github.com/devmath-go/devmath/num"
)

// reduce makes the reductions of a pass. The device leaves rows of 16, and the CPU finishes.
func (o *offload) reduce(g *formula.Graph, row int) error {
	j, err := o.reducingJob(g, row)
	if err != nil {
		return err
	}
	var rows []view
	for i, f := range j.flows {
		if f.output {
			j.flows[i].Base, j.flows[i].Len = operand.Of(make([]float64, f.length(j.n))).Base, f.length(j.n)
			rows = append(rows, j.flows[i].view)
		}
	}
	if _, err := o.device.runPieces(o.ctx, j); err != nil {
		return err
	}
	for i, out := range g.Outputs {
		o.Reduced()[out.Port] = ir.ByWidth(out.Elem.Width(), finish[float32], finish[float64])(out.Node, rows[i])
	}
	return nil
}

func finish[T num.Float](n *formula.Node, rows view) formula.Cell {
	return formula.CellOf(reduce.Of(reduce.Operation(n.Instance.Function.Reduction.Operation), operand.Slice[T](rows.Span)))
}

// reducingJob leaves a row for each segment and reduction, in outputs that have no memory yet.
func (o *offload) reducingJob(g *formula.Graph, row int) (j job, err error) {
	j = o.partJob(g, row, o.Columns)
	allResident, segment := j.layOut(1) == 0, reducingSegment
	for segment > ir.FoldColumns && j.layOut(segment) > o.device.lanes.bytes/2 {
		segment /= 2
	}
	j.least, j.flows = segment, append(rowsOf(g, segment), j.flows...)
	j.enqueue, err = o.kernel(g, segment)

	// Resident data leaves so many rows in so little time that they are worth a second kernel.
	const worthFolding = 4 << 20
	if err == nil && allResident && j.n >= worthFolding {
		return o.foldedFurther(j, g)
	}
	return j, err
}

// rowsOf returns an output for each of the graph's reductions, with a row for each segment.
func rowsOf(g *formula.Graph, segment int) (flows []flow) {
	for _, out := range g.Outputs {
		flows = append(flows, flow{view: view{Span: operand.Span{Size: out.Elem.Size()}}, output: true, route: staged, shrink: segment / ir.FoldColumns})
	}
	return flows
}

// foldedFurther keeps the rows of a reducing job on the device, and takes them through the folds' own kernels.
func (o *offload) foldedFurther(first job, g *formula.Graph) (j job, err error) {
	j = job{n: first.n, least: first.least * codegen.FoldRows}
	j.flows = slices.Concat(first.flows, rowsOf(g, j.least))
	folds := make([]*compiled, len(g.Outputs))
	for i, out := range g.Outputs {
		j.flows[i].route, j.flows[i].output = scratch, false
		if folds[i], err = o.device.compile(out.Instance); err != nil {
			return j, err
		}
	}
	j.enqueue = func(s driver.Stream, at []driver.Pointer, count int) error {
		err := first.enqueue(s, at, count)
		for i := 0; i < len(folds) && err == nil; i++ {
			err = o.device.launch(folds[i], s, []driver.Pointer{at[len(first.flows)+i], at[i]}, first.flows[i].length(count))
		}
		return err
	}
	return j, nil
}
