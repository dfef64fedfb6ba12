package gpu

import (
	"slices"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// A passQueue is all the passes over long rows that lie on the device, as one job in which the CPU has no part.
// The results of reductions, and what is computed from them, stay in a lane's memory.
type passQueue struct {
	*offload
	job
	ports   []formula.Port
	flowOf  map[int]int // by port; one that has none is passed by value
	segment int
	// If the last pass would only copy results to the outputs, it is dropped, and those take the place of their temporaries.
	outputFor map[int]int
	passes    []formula.Pass
	lines     int // the first of the flows for partial results, of which the reductions of a pass have one each
}

// queuePasses returns nil if the passes need the CPU, as a loop may to end it, or more memory than a lane has.
func (o *offload) queuePasses() *passQueue {
	passes := o.Program.QueuedPasses()
	if len(passes) < 2 || o.Columns == 0 || o.Columns > largestPiece || o.Program.Body.HasLoop() {
		return nil
	}
	q := &passQueue{offload: o, job: job{n: 1}, flowOf: map[int]int{}, segment: cost.ReducingSegment(o.Columns)}
	q.passes = passes
	mostReductions := 0
	for _, pass := range passes {
		for _, g := range []*formula.Graph{pass.Scalars, pass.Elements} {
			if g != nil && !q.addFlows(g) {
				return nil
			}
		}
		mostReductions = max(mostReductions, len(reductionsOf(pass.Elements)))
	}
	q.lines = len(q.flows)
	for range mostReductions {
		q.flows = append(q.flows, scratchOf(q.partials(), ir.Float64))
	}
	if q.layOut(1) > o.device.lanes.bytes {
		return nil
	}
	q.dropLastCopy()
	return q
}

func (q *passQueue) dropLastCopy() {
	last := q.passes[len(q.passes)-1]
	if last.Elements != nil {
		return
	}
	outputFor := map[int]int{}
	for _, o := range last.Scalars.Outputs {
		_, isShared := outputFor[o.Node.Port]
		if o.Kind != formula.Read || o.Node.Port < len(q.Program.Body.Ports) || isShared {
			return
		}
		outputFor[o.Node.Port] = o.Port
	}
	q.passes, q.outputFor = q.passes[:len(q.passes)-1], outputFor
}

func scratchOf(length int, e ir.Elem) flow {
	return flow{view: view{Span: operand.Span{Len: length, Size: e.Size()}}, route: scratch, whole: true}
}

// partials returns how many partial results a reduction leaves of a row.
func (q *passQueue) partials() int { return ceilDiv(q.Columns, q.segment) * ir.FoldColumns }

// addFlows gives each array and temporary of a graph a flow, and reports whether the graph can be queued.
func (q *passQueue) addFlows(g *formula.Graph) bool {
	q.ports = g.Ports
	for _, index := range g.Used() {
		_, known := q.flowOf[index]
		port := g.Ports[index]
		if known || port.Shape == formula.Uniform || port.Position {
			continue
		}
		f := scratchOf(1, port.Elem)
		if index < len(q.Arrays) {
			f = q.device.flowOf(viewOfArray(q.Arrays[index]), port.Output)
			f.whole = true
		}
		// A row's own outputs are written before its last pass, which may read the input in their place.
		if port.Shape != formula.PerRow && f.route != resident || port.Shape == formula.PerRow && port.Output && q.isInput(f.view) {
			return false
		}
		q.flowOf[index], q.flows = len(q.flows), append(q.flows, f)
	}
	return len(q.Program.Chain(g).Kernels) == 1
}

func (q *passQueue) isInput(v view) bool {
	for i := 0; q.InPlace && i < len(q.Arrays); i++ {
		if !q.ports[i].Output && q.Arrays[i].Span == v.Span {
			return true
		}
	}
	return false
}

func (q *passQueue) compute() error {
	q.enqueue = func(s driver.Stream, at []driver.Pointer, _ int) error {
		for row := range q.Rows {
			for _, pass := range q.passes {
				if err := q.enqueuePass(s, at, pass, row); err != nil {
					return err
				}
			}
		}
		return nil
	}
	_, err := q.device.runPieces(q.ctx, q.job)
	return err
}

func (q *passQueue) enqueuePass(s driver.Stream, at []driver.Pointer, pass formula.Pass, row int) error {
	if err := q.ctx.Err(); err != nil {
		return err
	}
	if pass.Scalars != nil {
		args, _ := q.arguments(pass.Scalars, at, row)
		if err := q.launchGraph(s, q.Program, pass.Scalars, codegen.RowsOf(1, 1), args, 1, 1); err != nil {
			return err
		}
	}
	if pass.Elements == nil {
		return nil
	}

	// The kernel writes lines in place of each reduction. Reducing those as a row of their own completes the tree.
	args, vector := q.arguments(pass.Elements, at, row)
	reductions := reductionsOf(pass.Elements)
	results := slices.Clone(args[:len(reductions)])
	for i := range reductions {
		args[i] = uint64(at[q.lines+i])
	}
	if guard := pass.Elements.Guard; guard != nil {
		address, _ := q.addressOf(guard.Port, at, row)
		args = append(args, uint64(address))
	}
	err := q.launchGraph(s, q.Program, pass.Elements, codegen.Fit{Vector: vector}, args, q.Columns, q.segment)
	for i := 0; i < len(reductions) && err == nil; i++ {
		fold, n := programOf(reductions[i].Instance).Formula, q.partials()
		fit := fitOfRows(1, n, codegen.VectorLength(reductions[i].Elem.Size()))
		err = q.launchGraph(s, fold, fold.Body, fit, []uint64{results[i], args[i]}, n, n)
	}
	return err
}

// arguments returns those for the ports of a graph on a row, and the longest vector that its arrays allow.
func (q *passQueue) arguments(g *formula.Graph, at []driver.Pointer, row int) (args []uint64, vector int) {
	var arrays alignment
	for _, index := range q.Program.Chain(g).Kernels[0].Ports {
		address, hasFlow := q.addressOf(index, at, row)
		switch port := q.ports[index]; {
		case port.Position:
			args = append(args, uint64(q.Start(index, q.Program.Ports[index].Shape, row, 0)))
		case port.OfTable == formula.TableAddress:
			args = append(args, q.tables.onDevice(q.Cells[index].Address()))
		case !hasFlow:
			args = q.Cells[index].AppendWords(args, port.Elem)
		default:
			if args = append(args, uint64(address)); port.Shape != formula.PerRow {
				arrays.add(address, port.Elem.Size())
			}
		}
	}
	return args, arrays.vector(0)
}

// addressOf returns where a port has its values for a row, if it has a flow.
func (q *passQueue) addressOf(index int, at []driver.Pointer, row int) (address driver.Pointer, hasFlow bool) {
	if output, replaced := q.outputFor[index]; replaced {
		index = output
	}
	flow, hasFlow := q.flowOf[index]
	switch port := q.ports[index]; {
	case !hasFlow:
		return 0, false
	case q.flows[flow].route == scratch:
		return at[flow], true
	default:
		return at[flow] + driver.Pointer(q.Start(index, port.Shape, row, 0)*int64(port.Elem.Size())), true
	}
}

// queuedKernel returns the source for a graph of a queue, which tests any guard itself.
func queuedKernel(owner *formula.Program, g *formula.Graph, fit codegen.Fit) codegen.Formula {
	f := codegen.Formula{Graph: owner.Chain(g).Kernels[0].Graph, Fit: fit}
	if g.Guard != nil {
		f.Guard = g.Guard.Sum.T
	}
	return f
}

// launchGraph enqueues a graph that is one kernel, on n elements in rows or segments of a length.
func (q *passQueue) launchGraph(s driver.Stream, owner *formula.Program, g *formula.Graph, fit codegen.Fit, args []uint64, n, length int) error {
	kernel, err := q.device.compileFormula(owner, queuedKernel(owner, g, fit))
	if err != nil {
		return err
	}
	return q.device.launchFormula(kernel, s, args, n, length)
}
