package main

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// whole returns the kernel for all the steps of a reduction. It has foldTier compute the folds of each tier.
func whole(name string, in *defs.Instance, lines int, foldTier func(*fuser, []*formula.Node) []*ir.Node) *ir.Kernel {
	return asFold(lines, ir.Trace(name, in.Variant, func(c *ir.Call) {
		f := newFuser(c, formula.CompositeOf(in))
		for _, folds := range foldsFor(f.Graph, usual(f.Composite, 0)) {
			for i, folded := range foldTier(f, folds) {
				f.known[folds[i]] = folded
			}
		}
		f.finish(c)
	}))
}

// unrolled returns the kernel, of one lane, that reduces inputs of one length.
func unrolled(in *defs.Instance, length int) *ir.Kernel {
	return whole(fmt.Sprint(typedName(in), "Of", length), in, 1, func(f *fuser, folds []*formula.Node) []*ir.Node {
		return f.inOrder(folds, length)
	})
}

// shortLines is the most lines that a short kernel takes.
const shortLines = 4

// shortKernel returns the vector kernel that reduces inputs of a few lines.
func shortKernel(in *defs.Instance) *ir.Kernel {
	k := whole(typedName(in)+"Short", in, shortLines, func(f *fuser, folds []*formula.Node) []*ir.Node {
		return f.acrossLanes(folds, shortLines)
	})
	return vector.Partial(k, paddingOf(in))
}

// paddingOf returns, for each input of a reduction of floats, a value that may be appended to it without changing the result.
func paddingOf(in *defs.Instance) []float64 {
	switch {
	case in.Reducer != nil:
		return []float64{in.T.Width().Value(in.Reducer.Identity)}
	case in.Function.Name == "Dot":
		return []float64{ir.NegZero, 0} // whose product is the identity of Sum
	}
	return make([]float64, len(in.Inputs()))
}

// pairKernel returns the kernel that combines a result of a fold with one more element, v.
func pairKernel(in *defs.Instance) *ir.Kernel {
	return ir.Trace(in.Name+"Pair", in.Variant, func(c *ir.Call) {
		c.Output("dst", in.T, in.Reducer.Combine(c.Input("result", in.T), c.Input("v", in.T)))
	})
}

// The kernels for groups of lines have names that end in Rows, as the documentation of Sum calls the lines that.

// groupKernel returns the kernel that computes the terms of some folds for a group of lines, and
// combines them into one line for each fold. It takes the earlier folds that it needs as scalars.
func groupKernel(in *defs.Instance, steps *formula.Composite, folds, earlier []*formula.Node) *ir.Kernel {
	name := typedName(folds[0].Instance)
	if terms := callOf(folds[0].Args[0]); terms.Kind == formula.Apply {
		name += "Of" + terms.Instance.Function.Name
	}
	return asFold(ir.FoldLines, ir.Trace(name+"Rows", in.Variant, func(c *ir.Call) {
		f := newFuser(c, steps)
		for i, fold := range earlier {
			f.known[fold] = c.Scalar(fmt.Sprint("c", i)).Node
		}
		for i, line := range f.strided(folds, 0, ir.FoldColumns, ir.FoldLines) {
			c.Output(fmt.Sprint("dst", i), folds[i].Elem, line)
		}
	}))
}

// asFold marks a kernel as one that reads so many lines, and drops its rare paths. Those
// may only make NaNs canonical, which no term needs, as a fold leaves the bits of a NaN open.
func asFold(lines int, k *ir.Kernel) *ir.Kernel {
	k = k.Ordinary()
	for _, exit := range k.Exits {
		if exit.Args[0].Op != ir.OpUnordered {
			panic(k.Name + ": a step of a reduction has a rare path")
		}
	}
	k = k.With(k.Graph, nil, k.Stores)
	k.Lines = lines
	return k
}

// foldsFor returns the folds that n needs, by tiers.
func foldsFor(g *formula.Graph, n *formula.Node) (tiers [][]*formula.Node) {
	for _, tier := range g.Tiers() {
		if tier = slices.DeleteFunc(slices.Clone(tier), func(fold *formula.Node) bool { return !needs(n, fold) }); len(tier) > 0 {
			tiers = append(tiers, tier)
		}
	}
	return tiers
}

// needs reports whether n is the other node, or depends on it.
func needs(n, other *formula.Node) bool {
	return n == other || slices.ContainsFunc(n.Args, func(a *formula.Node) bool { return needs(a, other) })
}
