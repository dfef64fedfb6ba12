package formula

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// reduction adds the steps of any reduction, and returns its result with any shortcut to that.
func (g *Graph) reduction(in *defs.Instance, args []*Node) (*Node, []Shortcut) {
	const norm, reciprocal = 0, 1 // the results of a root
	switch f, x := in.Function, args[0]; {
	case !in.Composite():
		return g.Call(in, x)[0], nil
	case in.T.Half():
		return g.reductionInFloat32(in, args)
	case f == defs.DotFunction:
		return g.sum(g.step(defs.MulFunction, in.T, args...)), nil
	case f == defs.NormFunction:
		return g.length(x, norm)
	case f == defs.RnormFunction:
		return g.length(x, reciprocal)
	case f == defs.MeanFunction:
		return g.mean(x)
	case f == defs.LogSumExpFunction:
		return g.logSumExp(x), nil
	case f.Reduction.IndexOf != nil:
		return g.firstIndex(x, f.Reduction.IndexOf), nil
	}
	panic("formula: no steps for " + in.Name)
}

func (g *Graph) sum(x *Node) *Node { return g.step(defs.SumFunction, x.Elem, x) }

// reductionInFloat32 adds the steps of a 16-bit reduction: it widens the elements, and rounds only the result.
func (g *Graph) reductionInFloat32(in *defs.Instance, args []*Node) (*Node, []Shortcut) {
	singles := mapFloats(args, func(x *Node) *Node { return g.step(defs.WidenFunction, in.T, x) })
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
		peak := g.step(defs.PeakFunction, t, x)
		parts := g.steps(defs.SplitSquareFunction, t, x, peak)
		roots := g.steps(defs.SplitRootFunction, t, g.sum(parts[0]), g.sum(parts[1]), g.sum(parts[2]), peak)
		return roots[result], nil
	}
	root := func(sum *Node) *Node { return g.steps(defs.WideRootFunction, t, sum)[result] }
	marked := g.step(defs.UnmarkFunction, ir.Float64, g.sum(g.step(defs.MarkedSquareFunction, t, x)))
	// Without the marks, the sum is wrong only if an infinity lies beside a NaN.
	plain := g.sum(g.step(defs.WideSquareFunction, t, x))
	return root(marked), []Shortcut{{Value: root(plain), Doubt: g.step(defs.IsNaNFunction, ir.Float64, plain)}}
}

// mean adds the steps of Mean. Beside the plain sum it has a scaled one, which matters only if the first is not finite.
func (g *Graph) mean(x *Node) (*Node, []Shortcut) {
	t := x.Elem
	n := g.converted(g.Columns(), t, num.ToNearestEven)
	scale := g.step(defs.MeanScaleFunction, t, n)
	plain, scaled := g.sum(x), g.sum(g.step(defs.MulFunction, t, x, scale))
	notFinite := g.step(defs.IsNaNFunction, t, g.step(defs.SubFunction, t, plain, plain))
	return g.step(defs.MeanOfSumsFunction, t, plain, scaled, n, scale),
		[]Shortcut{{Value: g.step(defs.DivFunction, t, plain, n), Doubt: notFinite}}
}

// logSumExp adds the steps of LogSumExp. The elements are shifted by the largest, or if that is
// not finite, by the nearest number that is: an infinity less itself would be taken for a NaN among them.
func (g *Graph) logSumExp(x *Node) *Node {
	t := x.Elem
	constant := func(v float64) *Node { return g.Constant(t, t.Width().Bits(v)) }
	largest := g.step(defs.FmaxFunction, t, g.step(defs.MaxOfFunction, t, x), constant(-ir.Inf)) // never NaN
	limit := t.Width().MaxFinite()
	shift := g.step(defs.FminFunction, t, g.step(defs.FmaxFunction, t, largest, constant(-limit)), constant(limit))
	terms := g.step(defs.ExpFunction, t, g.step(defs.ExcessFunction, t, x, shift))
	return g.step(defs.AddFunction, t, largest, g.step(defs.LogFunction, t, g.sum(terms)))
}

// firstIndex adds the steps of ArgMax and ArgMin: the least column that holds the result of a fold.
func (g *Graph) firstIndex(x *Node, fold *defs.Function) *Node {
	extreme := g.step(fold, x.Elem, x)
	candidates := g.step(defs.CandidateFunction, x.Elem, g.Position(PerColumn, ir.Int64), x, extreme)
	return g.step(defs.FoundFunction, x.Elem, g.step(defs.IntMinOfFunction, ir.Int64, candidates), extreme)
}
