package random

import (
	"maps"
	"slices"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

type v = expr.Value

func named[F any](w *writer, functions map[string]F) (string, F) {
	name := oneOf(w, slices.Sorted(maps.Keys(functions))...)
	return name, functions[name]
}

func (w *writer) unary() {
	name, f := named(w, map[string]func(v) v{"Exp": expr.Exp, "Sin": expr.Sin, "Tanh": expr.Tanh, "Abs": expr.Abs, "Log1p": expr.Log1p, "Floor": expr.Floor})
	x := w.pick(isReal)
	w.call(name, x.variant(), 0, f(x.Value), x)
}

func (w *writer) binary() {
	name, f := named(w, map[string]func(v, v) v{
		"Add": expr.Add[v, v], "Sub": expr.Sub[v, v], "Mul": expr.Mul[v, v], "Div": expr.Div[v, v],
		"Pow": expr.Pow[v, v], "Fmax": expr.Fmax[v, v], "Mod": expr.Mod[v, v],
	})
	x := w.pick(isReal)
	y := w.like(x)
	w.call(name, x.variant(), 0, f(x.Value, y.Value), x, y)
}

func (w *writer) withConstant() {
	x, c := w.pick(isReal), w.Float64()*4-2
	constant := &value{elem: x.elem, unfused: func(_ Matrix, dst suite.Slice, _ []suite.Slice) {
		for i := range dst.Len() {
			dst.Set(i, suite.Encode(x.elem, c))
		}
	}}
	if w.IntN(2) == 0 {
		w.call("Sub", x.variant(), 0, expr.Sub(c, x.Value), constant, x)
	} else {
		w.call("Mul", x.variant(), 0, expr.Mul(x.Value, c), x, constant)
	}
}

func (w *writer) fma() {
	x, mode := w.pick(isReal), num.Rounding(w.IntN(4))
	y, z := w.like(x), w.like(x)
	w.call("FMARounded", ir.Variant{T: x.elem, Mode: mode}, 0, expr.FMARounded(x.Value, y.Value, z.Value, mode), x, y, z)
}

// split has two outputs, and lanes of mixed width.
func (w *writer) split() {
	x := w.pick(isReal)
	fraction, exponent := expr.Frexp(x.Value)
	w.call("Frexp", x.variant(), 0, fraction, x)
	n, y := w.call("Frexp", x.variant(), 1, exponent, x), w.pick(isReal)
	w.call("Ldexp", ir.Variant{T: y.elem, I: ir.Int32}, 0, expr.Ldexp(y.Value, exponent), y, n)
}

func (w *writer) choose() {
	a, x := w.pick(isFloat), w.pick(isFloat)
	b, y := w.like(a), w.like(x)
	negative := w.call("Signbit", x.variant(), 0, expr.Signbit(x.Value), x)
	written := expr.Or(expr.And(expr.Less(a.Value, b.Value), expr.Not(negative.Value)), expr.And(expr.GreaterEq(a.Value, 1), expr.NotEqual(a.Value, b.Value)))
	condition := w.add(written, ir.Bool, func(_ Matrix, dst suite.Slice, args []suite.Slice) {
		for i := range dst.Len() {
			row := suite.Row(args, i)
			p, q := suite.Decode(a.elem, row[0]), suite.Decode(a.elem, row[1])
			suite.View[bool](dst)[i] = p < q && row[2] == 0 || p >= 1 && p != q
		}
	}, a, b, negative)
	w.add(expr.Select(written, x.Value, y.Value), x.elem, func(_ Matrix, dst suite.Slice, args []suite.Slice) {
		for i := range dst.Len() {
			row := suite.Row(args, i)
			if holds := row[0] == 1; holds {
				dst.Set(i, row[1])
			} else {
				dst.Set(i, row[2])
			}
		}
	}, condition, x, y)
}

func (w *writer) convert() {
	name, f := named(w, map[string]func(v, num.Rounding) v{
		string(ir.Float32): expr.Convert[float32], string(ir.Float64): expr.Convert[float64], string(ir.Int16): expr.Convert[int16],
		string(ir.BFloat16): expr.Convert[num.BFloat16], string(ir.Float16): expr.Convert[num.Float16], string(ir.Uint32): expr.Convert[uint32],
	})
	x, mode := w.pick(isReal), num.Rounding(w.IntN(4))
	y := w.call("Convert", ir.Variant{T: ir.Elem(name), I: x.elem, Mode: mode}, 0, f(x.Value, mode), x)
	w.call("Convert", ir.Variant{T: ir.Float64, I: y.elem}, 0, expr.Convert[float64](y.Value, num.ToNearestEven), y)
}

func (w *writer) reduce() {
	x := w.pick(func(v *value) bool { return isFloat(v) && v.shape == formula.PerElement })
	reduced := w.reductionOf(x)
	w.call("Sub", x.variant(), 0, expr.Sub(x.Value, reduced.Value), x, reduced)
}

func (w *writer) reductionOf(x *value) *value {
	name, f := named(w, map[string]func(v) v{"Sum": expr.Sum, "MaxOf": expr.MaxOf, "MinOf": expr.MinOf, "Norm": expr.Norm, "Rnorm": expr.Rnorm, "Dot": nil})
	k, args := kernel(name, x.variant()), []*value{x}
	if f == nil {
		args = append(args, w.like(x))
		f = func(x v) v { return expr.Dot(x, args[1].Value) }
	}
	reduced := w.add(f(x.Value), x.elem, func(m Matrix, dst suite.Slice, inputs []suite.Slice) {
		for first := 0; first < dst.Len(); first += m.Columns {
			k.Vector(suite.Cut(append([]suite.Slice{dst}, inputs...), first, first+m.Columns))
			for i := range m.Columns {
				dst.Set(first+i, dst.At(first))
			}
		}
	}, args...)
	reduced.shape = formula.PerRow
	return reduced
}
