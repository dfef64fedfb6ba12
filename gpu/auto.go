package gpu

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/run"
)

// A Side is where a formula runs.
type Side uint8

// The sides.
const (
	Either Side = iota
	CPU
	GPU
)

func (s Side) String() string {
	switch s {
	case CPU:
		return "CPU"
	case GPU:
		return "GPU"
	}
	return "either side"
}

// A Reason says why a run took its side.
type Reason string

// The reasons.
const (
	Faster       Reason = "it was measured to be faster"
	Measuring    Reason = "its time is being measured"
	TooSmall     Reason = "the work is too small to repay a launch"
	TooRare      Reason = "runs of this size have not yet taken as long as compiling a kernel"
	Forced       Reason = "it was forced"
	DataOnDevice Reason = "an argument is on the device"
	NoDevice     Reason = "there is no usable GPU"
	DeviceFailed Reason = "the GPU failed, and the CPU did what was left"
)

// A Choice reports where a run took place, and why.
type Choice struct {
	Side   Side
	Reason Reason
	// The times that earlier runs led the choice to expect, or zero.
	OnCPU, OnGPU time.Duration
	// Cause is the error behind [NoDevice] or [DeviceFailed].
	Cause error
}

func (c Choice) String() string { return c.Side.String() + ": " + string(c.Reason) }

// An Auto runs formulas on the CPU or the GPU, with the same bits on both. It times its runs by
// formula and size, takes the faster side, and tries the other again in 2% of its time at most.
// Any goroutine may use it. The zero Auto has no GPU.
type Auto struct {
	device   *Device
	unusable atomic.Pointer[error] // why the device takes no more work
	forced   atomic.Uint32         // a Side
	costs    costs
}

// OpenAuto opens the first GPU for an Auto. If that fails, every run is on the CPU, and its [Choice] says why.
func OpenAuto(options ...Option) *Auto {
	dev, err := Open(options...)
	a := &Auto{device: dev}
	if err != nil {
		a.unusable.Store(&err)
	}
	return a
}

// Device returns the GPU, for [Pin] and [Alloc], or nil if there is none. Calls on that fail with [ErrNoDevice].
func (a *Auto) Device() *Device { return a.device }

// Close closes the GPU. Later runs are on the CPU.
func (a *Auto) Close() error {
	a.unusable.CompareAndSwap(nil, &ErrClosed)
	return a.device.Close()
}

// Force keeps later runs to one side, whose failure is then an error. [Either] restores the choice.
func (a *Auto) Force(s Side) { a.forced.Store(uint32(s)) }

// Run is [expr.Program.Run] or [Run], whichever is faster. If the GPU fails midway, the CPU computes
// just the pieces that were not written, so a run in place is applied once to every element.
// Only the GPU can take a [Buffer].
func (a *Auto) Run(ctx context.Context, p *expr.Program, args ...expr.Arg) (Choice, error) {
	r, err := start(ctx, compiledOf(p), args)
	if err != nil {
		return Choice{}, fmt.Errorf("gpu.Auto.Run: %w", err)
	}
	defer r.Release()
	choice, err := a.run(ctx, r)
	if err != nil {
		err = fmt.Errorf("gpu.Auto.Run: %w", err)
	}
	return choice, err
}

func (a *Auto) run(ctx context.Context, r *run.Run) (Choice, error) {
	switch forced, resident, unusable := Side(a.forced.Load()), r.CheckOnHost(), a.whyUnusable(); {
	case forced == CPU && resident != nil:
		return Choice{Side: CPU, Reason: Forced}, resident
	case forced == CPU:
		return Choice{Side: CPU, Reason: Forced}, r.Compute(ctx)
	case forced == GPU || resident != nil:
		choice := Choice{Side: GPU, Reason: DataOnDevice}
		if forced == GPU {
			choice.Reason = Forced
		}
		if unusable != nil {
			return choice, unusable
		}
		return choice, a.offload(newOffload(ctx, a.device, r))
	case unusable != nil:
		return Choice{Side: CPU, Reason: NoDevice, Cause: unusable}, r.Compute(ctx)
	case r.Estimate() < notWorthTiming:
		return Choice{Side: CPU, Reason: TooSmall}, r.Compute(ctx)
	}
	return a.runTimed(ctx, r)
}

func (a *Auto) whyUnusable() error {
	if cause := a.unusable.Load(); cause != nil {
		return *cause
	}
	if a.device == nil {
		return ErrNoDevice
	}
	return nil
}

// offload runs on the GPU, and gives that up for good if it is lost or closed.
func (a *Auto) offload(o *offload) error {
	err := a.device.use("Run", o.compute)
	if errors.Is(err, ErrDeviceLost) || errors.Is(err, ErrClosed) {
		a.unusable.CompareAndSwap(nil, new(err))
	}
	return err
}

// runTimed takes the side that the history of such runs suggests, and adds this run to it.
func (a *Auto) runTimed(ctx context.Context, r *run.Run) (choice Choice, err error) {
	past, n := a.costs.of(&r.Binding, a.device.pinnedBytes(&r.Binding)), r.Rows*r.Columns
	choice = past.choose(n)
	began := time.Now()
	if choice.Side == CPU {
		err = r.Compute(ctx)
	} else {
		o := newOffload(ctx, a.device, r)
		o.resumable = true
		if err = a.offload(o); err != nil && ctx.Err() == nil {
			past.recordFailure(n)
			choice.Side, choice.Reason, choice.Cause = CPU, DeviceFailed, err
			return choice, o.resume()
		}
	}
	if err == nil {
		past.record(choice.Side, n, time.Since(began))
	}
	return choice, err
}
