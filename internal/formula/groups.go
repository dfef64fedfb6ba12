package formula

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// One loop for a whole formula is slower than several, once it has more than a costly function
// or two: it runs out of registers, and a rare lane in any of them sends it all down the general loop.
// So the CPU cuts a formula into groups, each about one such function with its cheap neighbours.
// It computes them in turn on a tile, and they pass values through temporaries that stay in the cache.

// A Group is the steps that one native kernel computes. It may have none, and only copy.
type Group struct {
	*Graph
	// Shape is that of what it loops over: PerElement or PerRow.
	Shape Shape
	// AlongRows says that it must know where rows start: it reduces, or it
	// combines elements with values for each row or each column.
	AlongRows bool
	// Sequence says that its only step gives consecutive random numbers, which takes no native kernel.
	Sequence bool
}

// Groups cuts the graph, which has no Uniform step. The groups all have the same ports: those of the graph, and
// then the temporaries. If the kernels are to know the length of a row, a reduction joins the group that feeds it.
// Otherwise it is a group by itself, as a scan always is.
func (g *Graph) Groups(lengthKnown bool) []Group {
	ir.Dump("formula", "graph", g)
	g = g.WithOpenNaNs()
	ir.Dump("formula", "open-nans", g)
	c := &groupCutter{graph: g, lengthKnown: lengthKnown, steps: make([]cutStep, len(g.Nodes))}

	// A tier's reductions must end before the steps that use them can start.
	tiers := g.Tiers()
	perRow := make([][]*Node, len(tiers)+1)
	for _, n := range g.Nodes {
		if n.Kind == Apply && n.Shape == PerRow {
			perRow[n.Tier] = append(perRow[n.Tier], n)
		}
	}
	allFallbacks := g.Fallbacks()
	for tier, reductions := range tiers {
		usual, fallbacks := withoutFallbacks(reductions, allFallbacks)
		c.addSweep(perRow[tier])
		c.addSweep(c.stepsAlongRow(usual))
		for _, f := range fallbacks {
			c.addFallback(f)
		}
	}
	c.addSweep(perRow[len(tiers)])
	c.addSweep(c.stepsAlongRow(slices.DeleteFunc(valuesOf(g.Outputs), func(n *Node) bool { return n.Shape != PerElement })))
	c.addOutputs()

	shares := make([]share, len(c.groups))
	for i := range shares {
		shares[i] = c.groups[i].share
	}
	groups := make([]Group, len(shares))
	for i, graph := range g.divide(g.Ports, shares, sameShape) {
		groups[i] = Group{graph, c.groups[i].shape, c.groups[i].alongRows, c.groups[i].sequence}
		ir.Dump("formula", fmt.Sprint("group", i), graph)
	}
	return groups
}

type groupCutter struct {
	graph       *Graph
	lengthKnown bool
	groups      []openGroup
	steps       []cutStep // by node
	sweep       int
}

type openGroup struct {
	share
	cost.Group
	shape     Shape
	alongRows bool
	sequence  bool
}

type cutStep struct {
	sweep int // the last that computes it, counted from 1
	group int // likewise, from 0
	kept  bool
}

// stepsAlongRow returns the steps of the next sweep, which computes some values from the elements.
// It computes a trivial step again, where an earlier sweep would otherwise have to store it.
func (c *groupCutter) stepsAlongRow(values []*Node) []*Node {
	c.sweep++
	return stepsFor(values, func(n *Node) bool {
		s := &c.steps[n.ID]
		enter := s.sweep == 0 && (n.Shape == PerElement || n.Kind == Reduce) ||
			s.sweep != 0 && s.sweep != c.sweep && c.trivial(n, cost.TrivialDepth)
		if enter {
			s.sweep = c.sweep
		}
		return enter
	})
}

// trivial reports whether a step is so few cheap ones away from a single array that is in memory anyway.
func (c *groupCutter) trivial(n *Node, depth int) bool {
	if depth == 0 || n.Kind != Apply || n.Loop != nil || n.Shape != PerElement || c.steps[n.ID].kept || !leanOf(n.Instance).Trivial() {
		return false
	}
	arrays := slices.Compact(slices.DeleteFunc(slices.Clone(n.Args), func(a *Node) bool { return a.Shape != PerElement }))
	from := arrays[0].step()
	return len(arrays) == 1 && (from == nil || c.steps[from.ID].kept || c.trivial(from, depth-1))
}

// addSweep cuts a sweep: steps that could all share one loop, as none waits for a reduction among them.
func (c *groupCutter) addSweep(steps []*Node) {
	steps = c.graph.sequencesFirst(steps)
	for i, n := range steps {
		next := c.groupOf(n)
		if i == 0 || !c.joins(&c.groups[len(c.groups)-1], &next) {
			c.groups = append(c.groups, openGroup{shape: next.shape, sequence: next.sequence})
		}
		index := len(c.groups) - 1
		last := &c.groups[index]
		last.steps, last.Group, last.alongRows = append(last.steps, n), last.Group.With(next.Group), last.alongRows || next.alongRows
		c.steps[n.ID].group = index
		for _, a := range n.Args {
			if from := a.step(); from != nil && c.steps[from.ID].group != index {
				c.steps[from.ID].kept = true
			}
		}
	}
}

// addFallback gives a fallback a sweep of its own.
func (c *groupCutter) addFallback(f Fallback) {
	first := len(c.groups)
	c.addSweep(c.stepsAlongRow([]*Node{f.Fold}))
	for i := first; i < len(c.groups); i++ {
		c.groups[i].fallback = &f
	}
}

// groupOf returns the group that has only one step.
func (c *groupCutter) groupOf(n *Node) openGroup {
	if n.Kind == Reduce {
		return openGroup{share: share{steps: []*Node{n}}, Group: cost.Fold, shape: PerElement, alongRows: true}
	}
	if n.Kind == Scan {
		return openGroup{share: share{steps: []*Node{n}}, Group: cost.Scan, shape: PerElement, alongRows: true}
	}
	alongRows := n.Shape == PerElement && slices.ContainsFunc(n.Args, func(a *Node) bool {
		return a.Shape == PerRow || a.Kind == Read && c.graph.Ports[a.Port].Shape == PerColumn && !c.graph.Part
	})
	return openGroup{share: share{steps: []*Node{n}}, Group: leanOf(n.Instance).Group, shape: n.Shape, alongRows: alongRows, sequence: c.graph.IsSequence(n)}
}

// joins reports whether a group takes the one step of another.
func (c *groupCutter) joins(g, next *openGroup) bool {
	if g.steps[0].Loop != nil || next.steps[0].Loop != nil { // which is more than one call
		return false
	}
	if g.sequence || next.sequence || g.steps[0].Kind == Scan || next.steps[0].Kind == Scan {
		return false
	}
	if !c.lengthKnown {
		return g.steps[0].Kind != Reduce && next.steps[0].Kind != Reduce && g.Takes(next.Group)
	}
	// Only a kernel that is not on rows gets a block loop and stages, which a costly function needs.
	if g.Costly && !g.alongRows && next.alongRows || next.Costly && !next.alongRows && g.alongRows {
		return false
	}
	return g.Takes(next.Group)
}

// addOutputs gives each output to the group that computes it last. Further groups copy those
// that are inputs, and any beyond mostOutputs, as the time to compile a kernel grows with the square of its ports.
func (c *groupCutter) addOutputs() {
	const mostOutputs = 128
	copier := map[Shape]int{}
	for _, o := range c.graph.Outputs {
		step := o.step()
		if step != nil && len(c.groups[c.steps[step.ID].group].outputs) < mostOutputs {
			g := &c.groups[c.steps[step.ID].group]
			g.outputs = append(g.outputs, o)
			continue
		}
		if last, started := copier[o.Shape]; !started || len(c.groups[last].outputs) == mostOutputs {
			copier[o.Shape], c.groups = len(c.groups), append(c.groups, openGroup{shape: o.Shape})
		}
		g := &c.groups[copier[o.Shape]]
		g.outputs = append(g.outputs, o)
		g.alongRows = g.alongRows || step == nil && c.graph.Ports[o.Node.Port].Shape == PerColumn && !c.graph.Part
	}
}
