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
type Program formula.Opaque[*run.Program]

// An Arg is an argument or a setting of a run. They may come in any order.
type Arg formula.Opaque[formula.Arg]

// Slice gives the named input or output.
func Slice[T Element](name string, s []T) Arg {
	return Arg(formula.Hide(formula.Arg{Role: formula.Array, Name: name, Elem: formula.ElemOf[T](), Span: operand.Of(s)}))
}

// Scalar gives the named parameter.
func Scalar[T Element](name string, v T) Arg {
	return Arg(formula.Hide(formula.Arg{Role: formula.Scalar, Name: name, Elem: formula.ElemOf[T](), Cell: formula.CellOf(v)}))
}

// RowLength makes the run see its elements as rows of n columns. Without it they are one row.
func RowLength(n int) Arg { return Arg(formula.Hide(formula.Arg{Role: formula.RowLength, Setting: n})) }

// Cores limits the run to n goroutines, the caller's among them. It never uses more than GOMAXPROCS.
func Cores(n int) Arg { return Arg(formula.Hide(formula.Arg{Role: formula.Cores, Setting: n})) }

// Run computes the formula on the CPU, and spreads large inputs over all cores.
// It keeps no temporary the size of the inputs, and once warm it allocates nothing.
//
// Every input, parameter and output must be given. Inputs may overlap each other, and an output
// may be an input itself. After a fault in the arguments, nothing was written. If ctx is cancelled,
// Run soon returns an error that matches that of ctx; each output element is then old or final.
func (p *Program) Run(ctx context.Context, args ...Arg) error {
	if err := p.run(ctx, args); err != nil {
		return fmt.Errorf("expr.Run: %w", err)
	}
	return nil
}

func (p *Program) run(ctx context.Context, args []Arg) error {
	r, err := run.Start(ctx, (*formula.Opaque[*run.Program])(p), operand.As[formula.Arg](args))
	if err != nil {
		return err
	}
	defer r.Release()
	if err := r.Resident(); err != nil {
		return err
	}
	return r.Compute(0, r.Rows)
}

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
