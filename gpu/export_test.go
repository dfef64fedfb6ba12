package gpu

import (
	"context"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// UseFakeDevices makes Open and Devices see only the given fakes, for the rest of the test.
func UseFakeDevices(t *testing.T, fakes ...driver.Device) {
	real := listDevices
	t.Cleanup(func() { listDevices = real })
	listDevices = func() (infos []driver.Info, err error) {
		for i, f := range fakes {
			infos = append(infos, driver.Info{Name: "fake", Platform: "fake", Index: i, Open: func() (driver.Device, error) { return f, nil }})
		}
		return infos, nil
	}
}

// ForgetSelfChecks makes the next Open check its device again.
func ForgetSelfChecks() { passedSelfCheck.Clear() }

// DeviceSliceOf lets a buffer of bytes be given to a formula as any type.
func DeviceSliceOf(b *Buffer[byte]) *formula.DeviceSlice { return viewOf(b).deviceSlice() }

// RunFavouringGPU is a.Run, with a history in which the CPU is slow and the GPU untried.
func RunFavouringGPU(ctx context.Context, a *Auto, p *expr.Program, args ...expr.Arg) (Choice, error) {
	r, err := start(ctx, compiledOf(p), args)
	if err != nil {
		return Choice{}, err
	}
	defer r.Release()
	clear(a.costs.histories)
	for range samples {
		a.costs.of(&r.Binding, a.device.pinnedBytes(&r.Binding)).record(CPU, 1, cost.GPUCompile)
	}
	return a.runTimed(ctx, r)
}
