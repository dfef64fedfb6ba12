package random

import (
	"slices"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// kernelThat draws one that suits. Each function is as likely as any other, however many types and modes it has.
func (w *writer) kernelThat(suits func(suite.Kernel) bool) (k suite.Kernel, ok bool) {
	var byFunction [][]suite.Kernel
	for _, k := range Kernels() {
		switch last := len(byFunction) - 1; {
		case !suits(k):
		case last >= 0 && byFunction[last][0].Function == k.Function:
			byFunction[last] = append(byFunction[last], k)
		default:
			byFunction = append(byFunction, []suite.Kernel{k})
		}
	}
	if byFunction == nil {
		return k, false
	}
	return oneOf(w, oneOf(w, byFunction...)...), true
}

// stepWith applies a kernel, with x in one of the places that have its type.
func (w *writer) stepWith(k suite.Kernel, x *value, other func(ir.Elem) *value) []*value {
	elems := operandsOf(k)
	place := w.IntN(len(elems))
	for elems[place] != x.elem {
		place = (place + 1) % len(elems)
	}
	args := make([]*value, len(elems))
	for i, e := range elems {
		if args[i] = x; i != place {
			args[i] = other(e)
		}
	}
	return w.apply(k, args...)
}

// extend applies a suitable function to a recent value.
func (w *writer) extend(suits func(suite.Kernel) bool) {
	x := w.pick(func(*value) bool { return true })
	if k, ok := w.kernelThat(func(k suite.Kernel) bool {
		return k.IsElementwise() && suits(k) && slices.Contains(operandsOf(k), x.elem)
	}); ok {
		w.stepWith(k, x, w.valueOfType)
	}
}

// valueOfType is most often a value that the formula has, and otherwise a new constant or input.
func (w *writer) valueOfType(e ir.Elem) *value {
	suits := func(v *value) bool { return v.elem == e }
	switch {
	case e != ir.Bool && w.IntN(4) == 0:
		return w.anyConstant(e)
	case slices.ContainsFunc(w.values, suits):
		return w.pick(suits)
	}
	return w.input(e, oneOf(w, w.shapes...))
}

func (w *writer) anyConstant(e ir.Elem) *value {
	return w.drawnConstant(e, func(int) uint64 { return suite.Encode(e, oneOf(w, w.Float64()*4-2, oneOf(w, specials...))) })
}

func (w *writer) anyStep()   { w.extend(func(suite.Kernel) bool { return true }) }
func (w *writer) cheapStep() { w.extend(isCheap) }

// constantStep has only constants for operands.
func (w *writer) constantStep() {
	k, _ := w.kernelThat(func(k suite.Kernel) bool { return k.IsElementwise() && !slices.Contains(operandsOf(k), ir.Bool) })
	var args []*value
	for _, e := range operandsOf(k) {
		args = append(args, w.drawnConstant(e, func(int) uint64 { return suite.Varied(w.Rand, e) }))
	}
	w.apply(k, args...)
}

// choose has a long condition, whose meaning is written here in Go.
func (w *writer) choose() {
	a, x := w.pick(isFloat), w.pick(isFloat)
	b, y := w.like(a), w.like(x)
	negative := w.call("Signbit", x.variant(), x)[0]
	written := expr.Or(expr.And(expr.Less(a.Value, b.Value), expr.Not(negative.Value)), expr.And(expr.GreaterEq(a.Value, 1), expr.NotEqual(a.Value, b.Value)))
	condition := w.add(written, ir.Bool, func(_ Matrix, dst suite.Slice, args []suite.Slice) {
		for i := range dst.Len() {
			p, q := suite.Decode(a.elem, args[0].At(i)), suite.Decode(a.elem, args[1].At(i))
			suite.View[bool](dst)[i] = p < q && args[2].At(i) == 0 || p >= 1 && p != q
		}
	}, a, b, negative)
	w.add(expr.Select(written, x.Value, y.Value), x.elem, func(_ Matrix, dst suite.Slice, args []suite.Slice) {
		for i := range dst.Len() {
			if holds := args[0].At(i) == 1; holds {
				dst.Set(i, args[1].At(i))
			} else {
				dst.Set(i, args[2].At(i))
			}
		}
	}, condition, x, y)
}

// convert goes to any type, and on to one that most functions take.
func (w *writer) convert() {
	x := w.pick(isReal)
	k, _ := w.kernelThat(func(k suite.Kernel) bool { return k.Function.Name == "Convert" && k.I == x.elem })
	y := w.apply(k, x)[0]
	w.call("Convert", ir.Variant{T: oneOf(w, ir.Float32, ir.Float64), I: y.elem, Mode: num.Rounding(w.IntN(4))}, y)
}

// complexStep makes a complex value, applies a function to it, and takes a part of any complex result.
func (w *writer) complexStep() {
	x := w.pick(isFloat)
	z := w.call("Complex", x.variant(), x, w.like(x))[0]
	k, _ := w.kernelThat(func(k suite.Kernel) bool { return k.Lines == 0 && k.T == z.elem })
	if y := w.stepWith(k, z, w.valueOfType)[0]; y.elem == z.elem {
		w.call(oneOf(w, "Real", "Imag"), y.variant(), y)
	}
}

// reduce takes any reduction of any type. Where it can, it brings the result back to the elements.
func (w *writer) reduce() {
	x := w.pick(func(v *value) bool {
		return v.shape == formula.PerElement && slices.ContainsFunc(Kernels(), func(k suite.Kernel) bool { return k.Lines > 0 && k.T == v.elem })
	})
	k, _ := w.kernelThat(func(k suite.Kernel) bool { return k.Lines > 0 && k.T == x.elem })
	if y := w.reductionBy(k, x); y.elem == x.elem && isReal(x) {
		w.sub(x, y)
	}
}

// scan goes along the rows, or down them.
func (w *writer) scan() {
	x := w.pick(func(v *value) bool { return isFloat(v) && varies(v) })
	w.call("CumSum", x.variant(), x)
}

// reductionOf returns one that has the type of x.
func (w *writer) reductionOf(x *value) *value {
	k, _ := w.kernelThat(func(k suite.Kernel) bool { return k.Lines > 0 && k.T == x.elem && k.Params[0].Elem == x.elem })
	return w.reductionBy(k, x)
}

func (w *writer) reductionBy(k suite.Kernel, x *value) *value {
	return w.stepWith(k, x, func(ir.Elem) *value { return w.like(x) })[0]
}
