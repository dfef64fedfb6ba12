package expr

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run"
)

// A Call is a program with arguments that have been checked, to be run as often as wanted.
// It holds on to its slices, whose contents may change between runs.
//
// One goroutine may use a Call at a time: a method that finds another in progress returns an error
// and does nothing. To run a program on several goroutines, give each a Call of its own.
type Call struct {
	bound *boundRun // which a copy of the Call shares
}

type boundRun struct {
	*run.Run
	busy atomic.Bool
}

// Bind checks the arguments as [Program.Run] does, and computes the steps that depend only on parameters.
// It also makes native code for these sizes, where it can, which takes some milliseconds the first time.
func (p *Program) Bind(args ...Arg) (*Call, error) {
	r, err := p.orNil().Bind(operand.As[formula.Arg](args))
	if err == nil {
		err = r.CheckOnHost()
	}
	if err != nil {
		return nil, failed("Bind", err)
	}
	r.Compile()
	return &Call{&boundRun{Run: r}}, nil
}

// Run is [Program.Run] with the call's arguments.
func (c *Call) Run(ctx context.Context) error {
	if !c.acquire() {
		return failed("Call.Run", c.whyUnavailable())
	}
	defer c.bound.busy.Store(false)
	if err := c.bound.Compute(ctx); err != nil {
		return failed("Call.Run", err)
	}
	return nil
}

// Native reports whether the call's next run would be in native code, and not in tiles. See [Program.Native].
func (c *Call) Native() bool {
	if !c.acquire() {
		return false
	}
	defer c.bound.busy.Store(false)
	return c.bound.Native()
}

// Set replaces the given arguments and settings, and keeps the others. Slices whose lengths
// must agree have to change in one Set. After an error, the call is as it was.
func (c *Call) Set(args ...Arg) error {
	if !c.acquire() {
		return failed("Call.Set", c.whyUnavailable())
	}
	defer c.bound.busy.Store(false)
	if err := c.bound.Set(operand.As[formula.Arg](args)); err != nil {
		return failed("Call.Set", err)
	}
	return nil
}

func (c *Call) acquire() bool {
	return c != nil && c.bound != nil && c.bound.busy.CompareAndSwap(false, true)
}

func (c *Call) whyUnavailable() error {
	if c == nil || c.bound == nil {
		return errors.New("the call was never bound")
	}
	return errors.New("the call is in use by another goroutine")
}
