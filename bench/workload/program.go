package workload

import (
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// Compile returns a new program of the formula.
func (w *Workload) Compile() *expr.Program {
	switch w.Elem {
	case ir.Float64:
		return expr.MustCompile(write[float64, float64](w))
	case ir.Float32:
		return expr.MustCompile(write[float32, float32](w))
	}
	return expr.MustCompile(write[num.BFloat16, float32](w))
}

// write returns the formula for arrays of type Stored and steps of type T.
func write[Stored num.Real, T num.Float](w *Workload) func(*expr.Formula) {
	widen, narrow := expr.To[T], expr.To[Stored]
	if !w.Elem.Half() {
		widen = func(x expr.Value) expr.Value { return x }
		narrow = widen
	}
	return func(f *expr.Formula) {
		values := map[*Step]expr.Value{}
		for _, s := range w.Steps {
			switch {
			case s.Op == Load && s.Array.Column:
				values[s] = widen(expr.ColumnInput[Stored](f, s.Array.Name))
			case s.Op == Load:
				values[s] = widen(expr.Input[Stored](f, s.Array.Name))
			case s.Op == Constant:
				values[s] = expr.Constant[T](f, s.Value)
			case s.Op == Parameter:
				values[s] = expr.Parameter[T](f, s.Label)
			default:
				var operands []expr.Value
				for _, operand := range s.Operands {
					operands = append(operands, values[operand])
				}
				values[s] = operations[s.Op].apply(operands)
			}
		}
		for _, a := range w.Arrays {
			if a.Result != nil {
				f.Output(a.outputName(), narrow(values[a.Result]))
			}
		}
	}
}

// outputName differs from the array's name, which an input may have too.
func (a *Array) outputName() string { return "new " + a.Name }

// Arguments returns those of a run on the data's Go slices.
func (d *Data) Arguments() []expr.Arg {
	return d.ArgumentsFrom(func(name string, array int) expr.Arg {
		switch s := d.Slices[array]; s.Elem {
		case ir.Float64:
			return expr.Slice(name, suite.View[float64](s))
		case ir.Float32:
			return expr.Slice(name, suite.View[float32](s))
		default:
			return expr.Slice(name, suite.View[num.BFloat16](s))
		}
	})
}

// ArgumentsFrom returns those of a run, given how to pass an array under a name.
func (d *Data) ArgumentsFrom(pass func(name string, array int) expr.Arg) (args []expr.Arg) {
	for i, a := range d.Arrays {
		if a.Input {
			args = append(args, pass(a.Name, i))
		}
		if a.Result != nil {
			args = append(args, pass(a.outputName(), i))
		}
	}
	for _, s := range d.Steps {
		switch {
		case s.Op == Parameter && d.Elem == ir.Float64:
			args = append(args, expr.Scalar(s.Label, s.Value))
		case s.Op == Parameter:
			args = append(args, expr.Scalar(s.Label, float32(s.Value)))
		}
	}
	if d.Columns > 0 {
		args = append(args, expr.RowLength(d.Columns))
	}
	return args
}
