package tolerant

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// around returns the form that computes on stand-ins in the lanes of some classes, and then puts their results in.
// If one is a tail, the last must be that of NaN.
func (f function) around(classes []*class) *ir.Kernel {
	if len(classes) == 0 {
		return f.Kernel
	}
	standIns, _ := standInsOf(f.Kernel)
	return ir.Trace(f.Name, ir.Variant{}, func(c *ir.Call) {
		args := c.LoadsOf(f.Kernel)
		usual := usualLanes(classes, args)
		replaced := make([]*ir.Node, len(args))
		for i, a := range args {
			replaced[i] = usual.Choose(a, constantLike(a, standIns[i]))
		}
		results, i := f.Apply(replaced...), 0
		for _, p := range f.Outputs() {
			for range p.Elem.Parts() {
				results[i] = withResults(results[i], classes, usual, args, i, p.Elem)
				i++
			}
			c.Store(p, ir.Whole(results[i-p.Elem.Parts():i]))
		}
	})
}

// usualLanes returns those that are in no class.
func usualLanes(classes []*class, args []*ir.Node) (usual ir.Mask) {
	if slices.ContainsFunc(classes, func(c *class) bool { return c.isTail }) {
		classes = classes[:len(classes)-1] // as a NaN fails any comparison
	}
	for _, c := range classes {
		var lacks ir.Mask
		if c.hasNot != nil {
			lacks = c.hasNot(args)
		} else {
			lacks = c.has(args).Not()
		}
		if usual.Node == nil || usual == lacks {
			usual = lacks
		} else {
			usual = usual.And(lacks)
		}
	}
	return usual
}

// withResults returns part i of the outputs. All unusual lanes first get that of the first class, so only those that differ are tested again.
func withResults(result *ir.Node, classes []*class, usual ir.Mask, args []*ir.Node, i int, e ir.Elem) *ir.Node {
	valueOf := func(c *class) *ir.Node {
		value := constantLike(result, e.Extend(c.results[i]))
		if c.isOperand {
			return args[0]
		}
		if c.signed != nil && c.signed[i] {
			return ir.FromBits(ir.Or(ir.Bits(ir.Float{Node: args[0]}), value.Bits)).Node
		}
		return value
	}
	first := valueOf(classes[0])
	result = usual.Choose(result, first)
	for _, c := range classes[1:] {
		if value := valueOf(c); value != first {
			result = c.has(args).Choose(value, result)
		}
	}
	return result
}

func constantLike(n *ir.Node, bits uint64) *ir.Node { return n.Graph.Const(n.Type, bits) }
