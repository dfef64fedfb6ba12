package formula

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A Composite is a function of the catalog, written as a graph of other functions.
// Its ports have the names of the function's parameters. The generator turns it into Go.
type Composite struct {
	*Graph
	// Shortcuts has one element for each output, or none at all.
	Shortcuts []Shortcut
}

// A Shortcut is a cheaper way to an output. Its Value has the bits of the output wherever Doubt is false,
// which is nearly everywhere. So the steps that only the output needs can wait until there is a doubt.
type Shortcut struct {
	Value, Doubt *Node // with no Doubt, the Value is always right
}

// CompositeOf returns the steps in which a CPU computes an instance, which must be a reduction or be [Tiled].
func CompositeOf(in *defs.Instance) *Composite {
	c := &Composite{Graph: &Graph{}}
	args := c.declareInputs(in)
	var results []*Node
	switch f := in.Function; {
	case f.Reduction != nil:
		results = make([]*Node, 1)
		results[0], c.Shortcuts = c.reduction(in, args)
	case in.Widening != nil:
		results, c.Shortcuts = c.widened(in, args)
	case f.VectorForm != nil:
		results = c.steps(f.VectorForm, in.T, args[0], c.step(catalog.Fill(), in.T, args[1]))
	case f.Unrounded != nil:
		results = []*Node{c.converted(c.step(f.Unrounded, in.T, args[0]), in.T, in.Mode)}
	case f.RotationOf != nil:
		exchanged := c.step(catalog.Exchange(), in.T, args[0])
		results = c.steps(catalog.Exchange(), in.T, c.step(f.RotationOf, in.T, exchanged))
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
	case f.Unrounded != nil:
		return in.Mode != f.Rounds
	case f.Name == "Convert":
		return defs.Hub(in.I, in.T) != in.T
	}
	return false
}
