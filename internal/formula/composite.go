package formula

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A Composite is a function of the catalog, written as a graph of other functions.
// Its ports have the names of the function's parameters. The generator turns it into Go.
type Composite struct {
	*Graph
	// Shortcuts has one element for each output, or none at all.
	Shortcuts []Shortcut
	// Padding has, for each input of a reduction, a value that may be appended to it without changing the result.
	Padding []float64
}

// A Shortcut is a cheaper way to an output. Its Value has the bits of the output wherever Doubt is false,
// which is nearly everywhere. So the steps that only the output needs can wait until there is a doubt.
type Shortcut struct {
	Value, Doubt *Node
}

// CompositeOf returns the steps in which a CPU computes an instance, which must be a reduction or be [Tiled].
func CompositeOf(in *defs.Instance) *Composite {
	c := &Composite{Graph: &Graph{}}
	args := c.declareInputs(in)
	var results []*Node
	switch f := in.Function; {
	case in.Composite():
		results, c.Shortcuts = c.reduction(in, args)
		c.Padding = make([]float64, len(args))
		if f == defs.DotFunction {
			c.Padding[0] = ir.NegZero // as the product must be that, the identity of Sum
		}
	case f.Reduction != nil:
		results, c.Padding = c.Call(in, args...), []float64{f.Reduction.Identity}
	case in.Widening != nil:
		results, c.Shortcuts = c.widened(in, args)
	case f.VectorForm != nil:
		results = c.steps(f.VectorForm, in.T, args[0], c.step(defs.FillFunction, in.T, args[1]))
	case f.RotationOf != nil:
		exchanged := c.step(defs.ExchangeFunction, in.T, args[0])
		results = c.steps(defs.ExchangeFunction, in.T, c.step(f.RotationOf, in.T, exchanged))
	default:
		results = []*Node{c.converted(args[0], in.T, in.Mode)}
	}
	c.declareOutputs(in, results)
	return c
}

// Tiled reports whether a CPU computes an element-wise instance by calling the kernels of others, a tile at a time.
// A kernel of its own would be hardly faster, unless it is short, and would make every download and build longer.
func Tiled(in *defs.Instance) bool {
	switch f := in.Function; {
	case in.Widening != nil:
		// Nor does a directed mode earn a kernel: it is seldom used, and there are three.
		return !cost.WorthOwnKernel(in.Widening.Inner.Kernel) || in.Widening.NearTies != nil || in.Mode != f.Rounds
	case f.VectorForm != nil, f.RotationOf != nil:
		return !cost.WorthOwnKernel(in.Kernel)
	case f == defs.ConvertFunction:
		return defs.Hub(in.I, in.T) != in.T
	}
	return false
}

// reduction adds the steps of a composite reduction.
func (g *Graph) reduction(in *defs.Instance, args []*Node) ([]*Node, []Shortcut) {
	const norm, reciprocal = 0, 1 // the results of a root
	switch in.Function {
	case defs.DotFunction:
		return []*Node{g.sum(g.step(defs.MulFunction, in.T, args...))}, nil
	case defs.NormFunction:
		return g.length(args[0], norm)
	case defs.RnormFunction:
		return g.length(args[0], reciprocal)
	}
	panic("formula: no steps for " + in.Name)
}

// length adds the steps of Norm and Rnorm, and returns one of the two results of the last.
func (g *Graph) length(x *Node, result int) ([]*Node, []Shortcut) {
	t := x.Elem
	if t == ir.Float64 {
		peak := g.step(defs.PeakFunction, t, x)
		parts := g.steps(defs.SplitSquareFunction, t, x, peak)
		roots := g.steps(defs.SplitRootFunction, t, g.sum(parts[0]), g.sum(parts[1]), g.sum(parts[2]), peak)
		return []*Node{roots[result]}, nil
	}
	root := func(sum *Node) *Node { return g.steps(defs.WideRootFunction, t, sum)[result] }
	marked := g.step(defs.UnmarkFunction, ir.Float64, g.sum(g.step(defs.MarkedSquareFunction, t, x)))
	// Without the marks, the sum is wrong only if an infinity lies beside a NaN.
	plain := g.sum(g.step(defs.WideSquareFunction, t, x))
	return []*Node{root(marked)}, []Shortcut{{Value: root(plain), Doubt: g.step(defs.IsNaNFunction, ir.Float64, plain)}}
}

func (g *Graph) sum(x *Node) *Node { return g.step(defs.SumFunction, x.Elem, x) }
