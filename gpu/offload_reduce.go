package gpu

import (
	"slices"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
)

// reduce makes a pass that has reductions. The device leaves 16 partial
// results of each for every segment of the row, and the CPU finishes.
func (o *offload) reduce(g *formula.Graph, m *formula.Memory, row int) error {
	reductions := slices.DeleteFunc(slices.Clone(g.Outputs), func(out formula.Output) bool { return out.Kind != formula.Reduce })
	j, err := o.reducingJob(o.passJob(g, m, row), reductions)
	if err != nil {
		return err
	}
	partials := j.flows[len(j.flows)-len(reductions):]
	for i := range partials {
		f := &partials[i]
		f.Base, f.Len = operand.Of(make([]float64, f.length(j.n))).Base, f.length(j.n)
	}
	if _, err := o.device.runPieces(o.ctx, j); err != nil {
		return err
	}
	for i, out := range reductions {
		m.Cells[out.Port] = finish(out.Instance, partials[i].Span)
	}
	return nil
}

// finish reduces the partial results of a fold on the CPU.
func finish(fold *defs.Instance, partials operand.Span) formula.Cell {
	op := reduce.Operation(fold.Function.Reduction.Operation)
	switch fold.T {
	case ir.Float32:
		return formula.CellOf(reduce.Of(op, operand.Slice[float32](partials)))
	case ir.Float64:
		return formula.CellOf(reduce.Of(op, operand.Slice[float64](partials)))
	case ir.Int32:
		return formula.CellOf(reduce.Of(op, operand.Slice[int32](partials)))
	case ir.Int64:
		return formula.CellOf(reduce.Of(op, operand.Slice[int64](partials)))
	case ir.Uint32:
		return formula.CellOf(reduce.Of(op, operand.Slice[uint32](partials)))
	}
	return formula.CellOf(reduce.Of(op, operand.Slice[uint64](partials)))
}

// reducingJob completes the job of a pass. Its last flows are the partial results, which have no memory yet.
func (o *offload) reducingJob(j *graphJob, reductions []formula.Output) (job, error) {
	allResident, segment := j.layOut(1) == 0, cost.ReducingSegment
	for segment > ir.FoldColumns && j.layOut(segment) > o.device.lanes.bytes/2 {
		segment /= 2
	}
	for i, out := range reductions {
		j.flowOf[out.Port] = len(j.flows) + i
	}
	j.least, j.flows = segment, append(j.flows, partialsOf(reductions, segment)...)
	if err := o.compile(j, segment); err != nil {
		return job{}, err
	}

	if allResident && j.n >= cost.LeastFoldedFurther {
		return o.foldedFurther(j.job, reductions)
	}
	return j.job, nil
}

// partialsOf returns an output for each reduction, with 16 elements for each segment.
func partialsOf(reductions []formula.Output, segment int) (flows []flow) {
	for _, out := range reductions {
		flows = append(flows, flow{view: view{Span: operand.Span{Size: out.Elem.Size()}}, output: true, route: staged, shrink: segment / ir.FoldColumns})
	}
	return flows
}

// foldedFurther keeps the partial results of a job on the device, and takes them through the folds' own kernels.
func (o *offload) foldedFurther(first job, reductions []formula.Output) (j job, err error) {
	j = job{n: first.n, least: first.least * codegen.FoldLines, largest: first.largest}
	j.flows = slices.Concat(first.flows, partialsOf(reductions, j.least))
	from, to := len(first.flows)-len(reductions), len(first.flows)
	folds := make([]*compiled, len(reductions))
	for i, out := range reductions {
		j.flows[from+i].route, j.flows[from+i].output = scratch, false
		if folds[i], err = o.device.compile(out.Instance); err != nil {
			return j, err
		}
	}
	j.enqueue = func(s driver.Stream, at []driver.Pointer, count int) error {
		err := first.enqueue(s, at, count)
		for i := 0; i < len(folds) && err == nil; i++ {
			err = o.device.launch(folds[i], s, []driver.Pointer{at[to+i], at[from+i]}, j.flows[from+i].length(count))
		}
		return err
	}
	return j, nil
}
