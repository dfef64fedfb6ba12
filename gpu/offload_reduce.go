package gpu

import (
	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
)

// reduce makes a pass that has reductions. The device leaves 16 partial
// results of each for every segment of the row, and the CPU finishes.
func (o *offload) reduce(g *formula.Graph, m *formula.Memory, row int) error {
	reductions := reductionsOf(g)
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

// reductionsOf returns those that a pass's elements leave unfinished, which are their first outputs.
func reductionsOf(g *formula.Graph) []formula.Output {
	if g == nil || !g.Part {
		return nil
	}
	count := 0
	for count < len(g.Outputs) && g.Outputs[count].Kind == formula.Reduce {
		count++
	}
	return g.Outputs[:count]
}

// reducingJob completes the job of a pass. Its last flows are the partial results, which have no memory yet.
func (o *offload) reducingJob(j *graphJob, reductions []formula.Output) (job, error) {
	segment, room := cost.ReducingSegment(j.n), o.device.lanes.bytes
	if j.layOut(1) > 0 {
		segment = cost.ReducingSegment(min(j.n, room)) // as it comes in pieces
	}
	for segment > ir.FoldColumns && j.layOut(segment) > room/2 {
		segment /= 2
	}
	for _, out := range reductions {
		j.flowOf[out.Port] = len(j.flows)
		j.flows = append(j.flows, flow{view: view{Span: operand.Span{Size: out.Elem.Size()}}, output: true, route: staged, segment: segment})
	}
	j.least = segment
	err := o.compile(j, codegen.Fit{Vector: j.vector(1)}, segment)
	return j.job, err
}
