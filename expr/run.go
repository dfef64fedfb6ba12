package expr

import (
	"context"
	"fmt"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run"
	"github.com/devmath-go/devmath/num"
)

// A Program is a compiled formula. Any number of goroutines may run it at once.
type Program struct {
	compiled *run.Program // the only field, as package gpu reaches it by a cast
}

// orNil lets the nil Program be refused like the zero one.
func (p *Program) orNil() *run.Program {
	if p == nil {
		return nil
	}
	return p.compiled
}

// Run computes the formula on the CPU, and spreads large inputs over all cores. Once warm it allocates nothing.
//
// Every input, parameter and output must be given. Inputs may overlap each other, and an output
// may be an input itself. After a fault in the arguments, nothing was written. If ctx is cancelled,
// Run soon returns an error that matches that of ctx; each output element is then old or final.
//
// A panic on any of the run's goroutines, such as a memory fault after [runtime/debug.SetPanicOnFault],
// becomes a panic of the caller once they have all stopped.
func (p *Program) Run(ctx context.Context, args ...Arg) error {
	r, err := p.orNil().Bind(operand.As[formula.Arg](args))
	if err != nil {
		return failed("Run", err)
	}
	if err = r.CheckOnHost(); err == nil {
		err = r.Compute(ctx)
	}
	r.Release()
	if err != nil {
		return failed("Run", err)
	}
	return nil
}

// Native reports whether the program has native code: kernels that were compiled for it, in which its steps
// are fused. It gets those at [Program.Bind], or once its runs have taken longer than compiling would.
// Until then, and on systems where no code can be made, it calls the kernels of vecmath on tiles. The bits are the same.
func (p *Program) Native() bool { return p.orNil() != nil && p.compiled.Native() }

func failed(function string, err error) error { return fmt.Errorf("expr.%s: %w", function, err) }

// Map sets each element of dst to f of that of x, on all cores:
//
//	err := expr.Map(ctx, expr.Exp, dst, x)
//
// It compiles f at every call, which takes some microseconds.
func Map[T num.Number](ctx context.Context, f func(Value) Value, dst, x []T) error {
	p, err := Compile(func(g *Formula) { g.Output("dst", f(Input[T](g, "x"))) })
	if err != nil {
		return err
	}
	return p.Run(ctx, Slice("x", x), Slice("dst", dst))
}

// Map2 is [Map] for a function of two operands, such as [Pow].
func Map2[T num.Number](ctx context.Context, f func(x, y Value) Value, dst, x, y []T) error {
	p, err := Compile(func(g *Formula) { g.Output("dst", f(Input[T](g, "x"), Input[T](g, "y"))) })
	if err != nil {
		return err
	}
	return p.Run(ctx, Slice("x", x), Slice("y", y), Slice("dst", dst))
}
