package formula

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// AllowComposites lets the graph call reductions that are made of other functions. A program that never asks for this links none of those.
func (g *Graph) AllowComposites() { g.composer = &reductions }

// A composer holds [Graph.reduction] in a form that the attributes of a node can compare.
type composer struct {
	steps func(*Graph, *defs.Instance, []*Node) (*Node, []Shortcut)
}

var reductions = composer{(*Graph).reduction}

// reduction adds the steps of any reduction, and returns its result with any shortcut to that.
func (g *Graph) reduction(in *defs.Instance, args []*Node) (*Node, []Shortcut) {
	const norm, reciprocal = 0, 1 // the results of a root
	switch f, x := in.Function, args[0]; {
	case !in.Composite():
		return g.Call(in, x)[0], nil
	case in.T.Half():
		return g.reductionInFloat32(in, args)
	case f.Name == "Dot":
		return g.sum(g.step(catalog.Mul(), in.T, args...)), nil
	case f.Name == "Norm":
		return g.length(x, norm)
	case f.Name == "Rnorm":
		return g.length(x, reciprocal)
	case f.Name == "Mean":
		return g.mean(x)
	case f.Name == "LogSumExp":
		return g.logSumExp(x), nil
	case f.Reduction.IndexOf != nil:
		return g.firstIndex(x, f.Reduction.IndexOf), nil
	}
	panic("formula: no steps for " + in.Name)
}

func (g *Graph) sum(x *Node) *Node { return g.step(catalog.Sum(), x.Elem, x) }

// reductionInFloat32 adds the steps of a 16-bit reduction: it widens the elements, and rounds only the result.
func (g *Graph) reductionInFloat32(in *defs.Instance, args []*Node) (*Node, []Shortcut) {
	singles := mapFloats(args, func(x *Node) *Node { return g.step(catalog.Widen(), in.T, x) })
	result, shortcuts := g.reduction(in.Function.Instance(ir.Variant{T: ir.Float32}), singles)
	if result.Elem != ir.Float32 { // an index
		return result, shortcuts
	}
	for i, s := range shortcuts {
		shortcuts[i].Value = g.converted(s.Value, in.T, num.ToNearestEven)
	}
	return g.converted(result, in.T, num.ToNearestEven), shortcuts
}

// length adds the steps of Norm and Rnorm, and returns one of the two results of the last.
func (g *Graph) length(x *Node, result int) (*Node, []Shortcut) {
	t := x.Elem
	if t == ir.Float64 {
		peak := g.step(catalog.Peak(), t, x)
		parts := g.steps(catalog.SplitSquare(), t, x, peak)
		roots := g.steps(catalog.SplitRoot(), t, g.sum(parts[0]), g.sum(parts[1]), g.sum(parts[2]), peak)
		return roots[result], nil
	}
	root := func(sum *Node) *Node { return g.steps(catalog.WideRoot(), t, sum)[result] }
	marked := g.step(catalog.Unmark(), ir.Float64, g.sum(g.step(catalog.MarkedSquare(), t, x)))
	// Without the marks, the sum is wrong only if an infinity lies beside a NaN.
	plain := g.sum(g.step(catalog.WideSquare(), t, x))
	return root(marked), []Shortcut{{Value: root(plain), Doubt: g.step(catalog.IsNaN(), ir.Float64, plain)}}
}

// mean adds the steps of Mean. Beside the plain sum it has a scaled one, which matters only if the first is not finite.
func (g *Graph) mean(x *Node) (*Node, []Shortcut) {
	t := x.Elem
	n := g.converted(g.Columns(), t, num.ToNearestEven)
	scale := g.step(catalog.MeanScale(), t, n)
	plain, scaled := g.sum(x), g.sum(g.step(catalog.Mul(), t, x, scale))
	notFinite := g.step(catalog.IsNaN(), t, g.step(catalog.Sub(), t, plain, plain))
	return g.step(catalog.MeanOfSums(), t, plain, scaled, n, scale),
		[]Shortcut{{Value: g.step(catalog.Div(), t, plain, n), Doubt: notFinite}}
}

// logSumExp adds the steps of LogSumExp. The elements are shifted by the largest, or if that is
// not finite, by the nearest number that is: an infinity less itself would be taken for a NaN among them.
func (g *Graph) logSumExp(x *Node) *Node {
	t := x.Elem
	constant := func(v float64) *Node { return g.Constant(t, t.Width().Bits(v)) }
	largest := g.step(catalog.Fmax(), t, g.step(catalog.MaxOf(), t, x), constant(-ir.Inf)) // never NaN
	limit := t.Width().MaxFinite()
	shift := g.step(catalog.Fmin(), t, g.step(catalog.Fmax(), t, largest, constant(-limit)), constant(limit))
	terms := g.step(catalog.Exp(), t, g.step(catalog.Excess(), t, x, shift))
	return g.step(catalog.Add(), t, largest, g.step(catalog.Log(), t, g.sum(terms)))
}

// firstIndex adds the steps of ArgMax and ArgMin: the least column that holds the result of a fold.
func (g *Graph) firstIndex(x *Node, fold *defs.Function) *Node {
	extreme := g.step(fold, x.Elem, x)
	candidates := g.step(catalog.Candidate(), x.Elem, g.Position(PerColumn, ir.Int64), x, extreme)
	return g.step(catalog.Found(), x.Elem, g.step(catalog.IntMinOf(), ir.Int64, candidates), extreme)
}
