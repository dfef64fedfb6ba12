// Package decide splits a kernel into paths, for code that takes one element and so can branch.
//
// A vector computes both sides of a selection, and mends unusual lanes after the usual work. A path tests
// first, and is the kernel with what its tests have shown filled in. Often little is left:
// once Exp knows that it has clamped x, its whole result is a constant.
//
// A path gives the kernel's bits for every input that reaches its end. The probes only choose which paths are worth their code.
package decide

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A Path is a kernel with exits, and with no rare path or loop. Nothing comes ahead of an exit that it does not need.
// Each path starts from the arguments, so it takes over no value from the one that led to it.
type Path struct {
	*ir.Kernel
	// Onward has, for each exit, the number of the path that it leads to, or [Whole].
	Onward []int
}

// Whole stands for the kernel itself, which takes the inputs that no path does.
const Whole = -1

// Paths returns first the ordinary path of k, and then the others that everyday inputs take. A kernel that always loops has none.
func Paths(k *ir.Kernel) (paths []Path) {
	// The work in these would be hidden from the counts.
	k = k.Rewrite("expand-scales", func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpScale || n.Op == ir.OpExponent || n.Op == ir.OpMantissa {
			return ir.Expand(n)
		}
		return nil
	})
	var starts []*tree
	numberOf := func(t *tree) int {
		if t == nil {
			return Whole
		}
		if !slices.ContainsFunc(starts, t.equal) {
			starts = append(starts, t)
		}
		return slices.IndexFunc(starts, t.equal)
	}
	for numberOf(treeOf(k)); len(paths) < len(starts); {
		var exits, stores []*ir.Node
		var onward []int
		t, c := starts[len(paths)], copier{&ir.Graph{}, map[*ir.Node]*ir.Node{}}
		for ; t.test != nil; t = t.stay {
			exits, onward = append(exits, ir.Build(ir.OpExit, ir.KindNone, c.copy(t.test))), append(onward, numberOf(t.leave))
		}
		for _, store := range t.stores {
			stores = append(stores, c.copy(store))
		}
		path := k.With(c.graph, exits, stores).Renamed(fmt.Sprint(k.Name, ".path", len(paths)))
		paths = append(paths, Path{path.After("decide"), onward})
	}
	return paths
}

// A copier fills a graph in the order in which it is asked for nodes.
type copier struct {
	graph  *ir.Graph
	copies map[*ir.Node]*ir.Node
}

func (c copier) copy(root *ir.Node) *ir.Node {
	for _, n := range root.Graph.Live(root) {
		args := make([]*ir.Node, len(n.Args))
		for i, a := range n.Args {
			args[i] = c.copies[a]
		}
		c.copies[n] = c.graph.Add(n.Attrs, args...)
	}
	return c.copies[root]
}
