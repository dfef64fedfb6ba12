package formula

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A row that is too long for the cache, or for one block of a GPU, is computed in passes. A reduction
// is known only when its pass has ended, so whatever uses it must wait for a later one.
//
// A later pass often needs a value that an earlier one had: softmax needs its exponentials for their sum,
// and again to divide them by it. Computing those again from the inputs takes no memory, and is usually as
// fast as loading them. But with k reductions in a chain, it would take time in proportion to k². So where
// recomputing is too costly, values are kept in temporaries the length of the row.

// mostReductions bounds those of one pass, as each needs memory for its partial results.
const mostReductions = 16

// A Pass is two graphs, either of which may be nil. Within a row, all that does not vary along it is Uniform.
type Pass struct {
	Scalars  *Graph // is computed first, and once
	Elements *Graph // is computed on the columns of the row, in any number of parts
}

// passes divides the graph, and returns the ports that its passes have. Only the last pass writes
// outputs, so they may be in place. A temporary that is as long as the row has the shape PerColumn.
func (g *Graph) passes() ([]Pass, []Port) {
	shares, affordable := g.passShares(math.MaxInt, cost.MostRecomputing*len(g.Nodes))
	if !affordable {
		shares, _ = g.passShares(cost.TimesBeforeKept, math.MaxInt)
	}
	ports := slices.Clone(g.Ports)
	for i, p := range ports {
		if p.Shape == PerRow {
			ports[i].Shape = Uniform
		}
	}
	graphs := g.divide(ports, shares, func(n *Node) Shape {
		if n.Shape == PerElement {
			return PerColumn
		}
		return Uniform
	})
	var passes []Pass
	for pair := range slices.Chunk(graphs, 2) {
		passes = append(passes, Pass{unlessIdle(pair[0]), unlessIdle(pair[1])})
	}
	return passes, graphs[0].Ports
}

// passShares returns the scalars and the elements of each pass in turn. It computes no step
// more than mostTimes, and gives up once the passes have more than mostSteps in all.
func (g *Graph) passShares(mostTimes, mostSteps int) (shares []share, ok bool) {
	tiers := g.Tiers()
	scalars, scans := make([]share, len(tiers)+1), make([][]*Node, len(tiers)+1) // by tier
	for _, n := range g.Nodes {
		if n.Kind == Apply && n.Shape != PerElement {
			scalars[n.Tier].steps = append(scalars[n.Tier].steps, n)
		}
		if n.Kind == Scan {
			scans[n.Tier] = append(scans[n.Tier], n)
		}
	}

	// stepsOfPass returns the steps along the row that the values need, and that may still be computed.
	times, lastPass := make([]int, len(g.Nodes)), make([]int, len(g.Nodes))
	stepsOfPass := func(values []*Node) []*Node {
		pass := len(shares) + 1
		return stepsFor(values, func(step *Node) bool {
			if step.Shape != PerElement || step.Kind == Scan || lastPass[step.ID] == pass || times[step.ID] == mostTimes {
				return false
			}
			lastPass[step.ID] = pass
			times[step.ID]++
			return true
		})
	}

	// These report whether the passes are still affordable.
	addShare := func(tier int, elements share) bool {
		elements.part = true
		shares = append(shares, scalars[tier], elements)
		scalars[tier] = share{}
		mostSteps -= len(elements.steps)
		return mostSteps >= 0
	}
	addPass := func(tier int, reductions []*Node, fallback *Fallback) bool {
		var steps []*Node
		for _, n := range reductions {
			// A reduction follows its operand closely, which then need not stay alive.
			steps = append(append(steps, stepsOfPass(n.Args)...), n)
		}
		return addShare(tier, share{steps: steps, fallback: fallback})
	}
	// A scan is a pass by itself, from one array to another, after one that computes its operand.
	addScans := func(tier int) bool {
		for _, n := range scans[tier] {
			if steps := stepsOfPass(n.Args); len(steps) > 0 {
				addShare(tier, share{steps: steps})
			}
			if !addShare(tier, share{steps: []*Node{n}}) {
				return false
			}
		}
		return true
	}
	allFallbacks := g.Fallbacks()
	for tier, all := range tiers {
		if !addScans(tier) {
			return nil, false
		}
		usual, fallbacks := withoutFallbacks(all, allFallbacks)
		for reductions := range slices.Chunk(usual, mostReductions) {
			if !addPass(tier, reductions, nil) {
				return nil, false
			}
		}
		for _, f := range fallbacks {
			if !addPass(tier, []*Node{f.Fold}, &f) {
				return nil, false
			}
		}
	}
	if !addScans(len(tiers)) {
		return nil, false
	}

	lastScalars, last := scalars[len(tiers)], share{part: true}
	for _, o := range g.Outputs {
		if o.Shape == PerElement {
			last.outputs = append(last.outputs, o)
		} else {
			lastScalars.outputs = append(lastScalars.outputs, o)
		}
	}
	// Where the last pass would only copy the sums of the scan before it, that scan writes the output itself.
	if lastScans := scans[len(tiers)]; len(lastScans) > 0 && len(last.outputs) == 1 && last.outputs[0].Node == lastScans[len(lastScans)-1] {
		shares[len(shares)-2].outputs, shares[len(shares)-1].outputs = lastScalars.outputs, last.outputs
		return shares, true
	}
	last.steps = stepsOfPass(valuesOf(last.outputs))
	return append(shares, lastScalars, last), true
}

// QueuedPasses returns the passes for a GPU that runs them all, with no help between them. What they
// hand on to each other, and the values that arrays have for a row, are then in its memory: those ports are PerRow.
func (p *Program) QueuedPasses() []Pass {
	p.queuedOnce.Do(func() {
		ports := slices.Clone(p.passPorts)
		for i, port := range ports {
			isTemporary := i >= len(p.Body.Ports)
			if port.Shape == Uniform && (isTemporary || p.Body.Ports[i].Shape == PerRow) {
				ports[i].Shape = PerRow
			}
		}
		withPorts := func(g *Graph) *Graph {
			if g == nil {
				return nil
			}
			return &Graph{Ports: ports, Nodes: g.Nodes, Outputs: g.Outputs, Part: g.Part, Guard: g.Guard}
		}
		for _, pass := range p.Passes {
			p.queued = append(p.queued, Pass{withPorts(pass.Scalars), withPorts(pass.Elements)})
		}
	})
	return p.queued
}
