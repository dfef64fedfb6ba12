package gpu

import (
	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A short run on a stream takes as long as the host needs to queue it. Making a job, with its
// flows and pieces, would take about half as long as the launch itself. So a run that needs none is just launched.

// loneKernel returns that of a run which is one launch on a stream, with nothing to stage, watch or copy. Otherwise it returns nil.
func (o *offload) loneKernel() *formula.Kernel {
	g := o.Program.Body
	switch {
	case o.device.queue == nil, o.Columns == 0, o.Elements() > cost.LongestLoneLaunch, o.Strided, o.tables != nil:
		return nil
	case !o.Program.Flat && !o.takesTeamPerRow(), g.HasLoop(), g.Scans():
		return nil
	}
	for i := range o.Arrays {
		if o.Arrays[i].Base != nil {
			return nil
		}
	}
	if kernels := o.Program.Chain(g).Kernels; len(kernels) == 1 {
		return &kernels[0]
	}
	return nil
}

// launchLone queues that kernel.
func (o *offload) launchLone(k *formula.Kernel) error {
	var arrays alignment
	q := o.device.queue
	args := q.arguments[:0]
	for _, index := range k.Ports {
		switch port := &o.Program.Body.Ports[index]; {
		case port.Shape == formula.Uniform:
			args = o.Cells[index].AppendWords(args, port.Elem)
		case port.Position:
			args = append(args, uint64(o.Arrays[index].First))
		default:
			a := &o.Arrays[index]
			if args = append(args, uint64(a.Offset)); port.Shape != formula.PerRow {
				arrays.add(driver.Pointer(a.Offset), a.Size)
			}
		}
	}

	fit, length := codegen.Fit{Vector: arrays.vector(0)}, 0
	switch {
	case o.Rows > 1:
		fit, length = fitOfRows(o.Rows, o.Columns, arrays.vector(o.Columns)), o.Columns
	case !o.Program.Flat:
		fit, length = fitOfRows(1, o.Columns, fit.Vector), o.Columns
	}
	kernel, err := o.device.compileFormula(o.Program, codegen.Formula{Graph: k.Graph, Fit: fit})
	if err != nil {
		return err
	}
	return q.note(o.device.launchFormula(kernel, q.stream, args, o.Rows*o.Columns, length))
}
