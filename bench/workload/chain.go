package workload

import (
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// Chain returns the formula as one vecmath call for each step, on temporaries that exist already and are used
// again as soon as they are free. It returns nil for a formula with a reduction, a selection or 16-bit arrays.
func (d *Data) Chain() func() {
	selects := slices.ContainsFunc(d.Steps, func(s *Step) bool { return s.Op == "where" })
	switch {
	case selects || d.Reduces() || d.Elem.Half():
		return nil
	case d.Elem == ir.Float64:
		return chainOf[float64](d)
	}
	return chainOf[float32](d)
}

type chain[T num.Float] struct {
	n      int
	calls  []func()
	slices map[*Step][]T
}

func chainOf[T num.Float](d *Data) func() {
	c := &chain[T]{n: d.N, slices: map[*Step][]T{}}
	lastUse := map[*Step]*Step{}
	for _, s := range d.Steps {
		for _, operand := range s.Operands {
			lastUse[operand] = s
		}
	}
	// Inputs and results lie in the caller's arrays. No workload reads an input after it has written it in place.
	for i, a := range d.Arrays {
		for _, s := range d.Steps {
			if s.Array == a || s == a.Result {
				c.slices[s] = suite.View[T](d.Slices[i])
				delete(lastUse, s)
			}
		}
	}

	var free [][]T
	for _, s := range d.Steps {
		for _, operand := range s.Operands {
			if lastUse[operand] == s && operand.Shape == PerElement {
				free = append(free, c.slices[operand])
				delete(lastUse, operand)
			}
		}
		switch {
		case c.slices[s] != nil:
		case s.Shape == PerElement && len(free) > 0:
			c.slices[s], free = free[len(free)-1], free[:len(free)-1]
		default:
			c.slices[s] = suite.View[T](suite.NewSlice(d.Elem, d.N))
		}
		c.add(s)
	}
	return func() {
		for _, call := range c.calls {
			call()
		}
	}
}

// add appends the call for a step. One that is the same for all elements is made now, and not in each run.
func (c *chain[T]) add(s *Step) {
	switch {
	case s.Op == Load:
	case s.Op == Constant || s.Op == Parameter:
		for i := range c.n {
			c.slices[s][i] = T(s.Value)
		}
	case s.Shape == Uniform:
		c.call(s)()
	default:
		c.calls = append(c.calls, c.call(s))
	}
}

func (c *chain[T]) call(s *Step) func() {
	var (
		unary = map[string]func(dst, x []T){
			"neg": vecmath.Neg[T], "abs": vecmath.Abs[T], "sqrt": vecmath.Sqrt[T], "rsqrt": vecmath.Rsqrt[T],
			"exp": vecmath.Exp[T], "log": vecmath.Log[T], "log1p": vecmath.Log1p[T], "sin": vecmath.Sin[T], "cos": vecmath.Cos[T],
			"asin": vecmath.Asin[T], "tanh": vecmath.Tanh[T], "erf": vecmath.Erf[T], "normcdf": vecmath.NormCDF[T],
		}
		binary = map[string]func(dst, x, y []T){
			"add": vecmath.Add[T], "sub": vecmath.Sub[T], "mul": vecmath.Mul[T], "div": vecmath.Div[T],
			"max": vecmath.Fmax[T], "min": vecmath.Fmin[T],
		}
		withScalar = map[string]func(dst, x []T, y T){"add": vecmath.AddScalar[T], "mul": vecmath.MulScalar[T], "div": vecmath.DivScalar[T]}
	)
	dst, first, last := c.slices[s], s.Operands[0], s.Operands[len(s.Operands)-1]
	if commutes := s.Op == "add" || s.Op == "mul"; commutes && first.Shape == Uniform {
		first, last = last, first
	}
	x, y := c.slices[first], c.slices[last]
	if f := unary[s.Op]; f != nil {
		return func() { f(dst, x) }
	}
	if f := withScalar[s.Op]; f != nil && last.Shape == Uniform {
		return func() { f(dst, x, y[0]) }
	}
	f := binary[s.Op]
	return func() { f(dst, x, y) }
}
