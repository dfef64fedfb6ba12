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
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

// Bind gives any kind of array as the named input or output of a formula. For a Go slice, [expr.Slice] does too.
func Bind[T Element](name string, a Array[T]) expr.Arg {
	v := viewOf(a)
	if v.buffer == nil && v.err == nil {
		return operand.Cast[expr.Arg](formula.SliceArg(name, v.typ, v.Base, v.Len))
	}
	return operand.Cast[expr.Arg](formula.DeviceArg(name, v.typ, v.deviceSlice(), v.Len))
}

// BindMatrix is [Bind] for an array whose rows start a stride apart, as [expr.Matrix] describes.
func BindMatrix[T Element](name string, a Array[T], stride int) expr.Arg {
	return operand.Cast[expr.Arg](operand.Cast[formula.Arg](Bind(name, a)).WithStride(stride))
}

func (v view) deviceSlice() *formula.DeviceSlice {
	return &formula.DeviceSlice{Address: v.Offset, Buffer: v.buffer, Err: v.err}
}

// OnDevice makes it a formula.Buffer.
func (*bufferRoot) OnDevice() {}

// Run computes a formula on the device, with the arguments, the limits and the bits of [expr.Program.Run].
//
// The formula is one kernel, which is compiled on its first use with rows of about that length; a very large
// one is several. A lone row, as when a whole slice is reduced, or a very long one, takes a pass for each
// tier of reductions.
func Run(ctx context.Context, dev *Device, p *expr.Program, args ...expr.Arg) error {
	return dev.runFormula(ctx, "Run", compiledOf(p), args)
}

// compiledOf returns the only field of a program, or nil.
func compiledOf(p *expr.Program) *run.Program {
	if p == nil {
		return nil
	}
	return operand.Cast[*run.Program](*p)
}

// start binds the arguments to a run on the CPU, which computes what is uniform. The run must be released.
func start(ctx context.Context, p *run.Program, args []expr.Arg) (*run.Run, error) {
	if ctx == nil {
		return nil, run.ErrNilContext
	}
	return p.Bind(operand.As[formula.Arg](args))
}

func (d *Device) runFormula(ctx context.Context, function string, p *run.Program, args []expr.Arg) error {
	return d.use(function, func() error {
		r, err := start(ctx, p, args)
		if err != nil {
			return err
		}
		defer r.Release()
		return newOffload(ctx, d, r).compute()
	})
}

var functionPrograms sync.Map // from instances

func programOf(in *defs.Instance) *run.Program {
	p, known := functionPrograms.Load(in)
	if !known {
		p, _ = functionPrograms.LoadOrStore(in, run.Compile(formula.Of(in), kernel.OfGPU()))
	}
	return p.(*run.Program)
}

// asFormula is every function that takes a scalar.
func asFormula[T num.Real](d *Device, name string, args ...expr.Arg) error {
	in := defs.Named(name).Instance(ir.Variant{T: formula.ElemOf[T]()})
	return d.runFormula(context.Background(), name, programOf(in), args)
}

// reduction is the body of every public reduction, whose result has type R.
func reduction[R, T num.Number](d *Device, name string, inputs ...Array[T]) (R, error) {
	in := defs.Named(name).Instance(ir.Variant{T: formula.ElemOf[T]()})
	result := make([]R, 1)
	args := []expr.Arg{expr.Slice("dst", result)}
	for i, p := range in.Inputs() {
		args = append(args, Bind(p.Name, inputs[i]))
	}
	err := d.runFormula(context.Background(), name, programOf(in), args)
	return result[0], err
}
