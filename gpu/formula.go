package gpu

import (
	"context"
	"sync"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run"
	"github.com/devmath-go/devmath/num"
)

// Bind gives any kind of array as the named input or output of a formula. For a Go slice, [expr.Slice] does too.
func Bind[T Element](name string, a Array[T]) expr.Arg {
	v := viewOf(a)
	arg := formula.Arg{Role: formula.Array, Name: name, Elem: v.elem, Span: v.Span, Err: v.err}
	if v.buffer != nil {
		arg.Buffer = v.buffer
	}
	return expr.Arg(formula.Hide(arg))
}

// OnDevice makes it a formula.Buffer.
func (*bufferRoot) OnDevice() {}

// Run computes a formula on the device, with the arguments and the bits of [expr.Program.Run].
//
// The formula is one kernel, which is compiled on its first use with rows of about that length.
// A lone row, as when a whole slice is reduced, or a very long one, takes a pass for each stage of reductions.
func Run(ctx context.Context, dev *Device, p *expr.Program, args ...expr.Arg) error {
	return dev.use("Run", func() error { return dev.runFormula(ctx, p, args) })
}

func start(ctx context.Context, p *expr.Program, args []expr.Arg) (*run.Run, error) {
	return run.Start(ctx, (*formula.Opaque[*run.Program])(p), operand.As[formula.Arg](args))
}

func (d *Device) runFormula(ctx context.Context, p *expr.Program, args []expr.Arg) error {
	r, err := start(ctx, p, args)
	if err != nil {
		return err
	}
	defer r.Release()
	return (&offload{Run: r, ctx: ctx, device: d}).compute()
}

var functionPrograms sync.Map // from instances

func programOf(in *defs.Instance) *run.Program {
	p, known := functionPrograms.Load(in)
	if !known {
		p, _ = functionPrograms.LoadOrStore(in, run.Compile(formula.Of(in)))
	}
	return p.(*run.Program)
}

// asFormula is every function that takes a scalar, or is made of several folds.
func asFormula[T num.Float](d *Device, name string, args ...expr.Arg) error {
	p := expr.Program(formula.Hide(programOf(defs.Named(name).Instance(ir.Variant{T: formula.ElemOf[T]()}))))
	return d.use(name, func() error { return d.runFormula(context.Background(), &p, args) })
}

func composite[T num.Float](d *Device, name string, inputs ...expr.Arg) (T, error) {
	result := make([]T, 1)
	err := asFormula[T](d, name, append(inputs, expr.Slice("dst", result))...)
	return result[0], err
}
