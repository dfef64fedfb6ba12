package gpu

import (
	"context"
	"errors"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run"
)

// inPhases offloads one phase after another. Their temporaries lie where the arrays do, so that on the host the CPU can take over.
func (o *offload) inPhases() (err error) {
	var failure error // of the device, once the CPU has taken over
	machine := run.Machine{SummedTile: cost.GPUSummedTile, Compute: func(phase *run.Run, ctx context.Context, main bool) error {
		// The work between the main phases is too slight to repay moving its arrays.
		if failure != nil || !main && !phase.OnDevice() && o.DeviceTables == nil {
			return phase.Compute(ctx)
		}
		one := newOffload(ctx, o.device, phase)
		one.resumable, one.tables = o.resumable, o.tables
		err := one.compute()
		if err == nil || !o.resumable || ctx.Err() != nil {
			return err
		}
		failure = err
		return one.resume()
	}}

	if o.OnDevice() {
		var temporaries block
		machine.Allocate = func(bytes int) (a formula.Array, err error) {
			temporaries, err = o.device.borrow(bytes)
			a.Offset, a.Buffer = uintptr(temporaries.address), temporaries.asBuffer(o.device.card)
			return a, err
		}
		defer func() {
			if temporaries.address != 0 {
				err = errors.Join(err, o.device.giveBack(temporaries))
			}
		}()
	}

	onCPU := o.cpu.ComputePhases(o.ctx, machine)
	if failure == nil {
		return onCPU
	}
	o.rest = func() error { return onCPU }
	return failure
}
