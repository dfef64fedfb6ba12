package gpu

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A stage is one sweep of a team along its row: for the reductions of a tier, or last for the outputs.
type stage struct {
	once       []*formula.Node // the steps that are the same along the row, and come first
	reductions []*formula.Node
	values     []*formula.Node // what it computes for each element: the terms of its reductions, or the outputs
	// kept are costly values that it computes on the way, and that a later stage needs. If the row stays in registers, so do they.
	kept []*formula.Node
}

// A plan is a graph in stages.
type plan struct {
	graph    *formula.Graph
	stages   []stage
	ordinary []*ir.Kernel // that of each function that it applies to the elements
	demand
}

func planOf(g *formula.Graph) *plan {
	p := &plan{graph: g.WithOpenNaNs()}
	for _, reductions := range p.graph.Tiers() {
		s := stage{reductions: reductions}
		for _, n := range reductions {
			s.values = append(s.values, n.Args[0])
		}
		p.stages, p.reduces = append(p.stages, s), true
	}
	var last stage
	for _, o := range p.graph.Outputs {
		if o.Shape == formula.PerElement {
			last.values = append(last.values, o.Node)
		}
	}
	p.sweeps = len(p.stages) + min(len(last.values), 1)
	p.stages = append(p.stages, last)
	for _, n := range p.graph.Nodes {
		if n.Shape != formula.PerElement && n.Kind != formula.Reduce && len(n.Args) > 0 {
			p.stages[n.Tier].once = append(p.stages[n.Tier].once, n)
		}
	}
	for _, o := range p.graph.Outputs {
		if o.Kind == formula.Constant {
			p.stages[len(p.stages)-1].once = append(p.stages[len(p.stages)-1].once, o.Node)
		}
	}
	p.findKept(p.countOperations())
	p.countBytes()
	return p
}

// countOperations returns, by node, the most operations on a path to it from the arrays.
func (p *plan) countOperations() (depths []int) {
	depths = make([]int, len(p.graph.Nodes))
	lengths := map[*defs.Instance]int{}
	for _, n := range p.graph.Nodes {
		if n.Shape != formula.PerElement {
			continue
		}
		for _, a := range n.Args {
			depths[n.ID] = max(depths[n.ID], depths[a.ID])
		}
		if n.Kind != formula.Apply {
			continue
		}
		if lengths[n.Instance] == 0 {
			k := n.Instance.Ordinary()
			p.ordinary, lengths[n.Instance] = append(p.ordinary, k), max(operationsOf(k), 1)
		}
		depths[n.ID] += lengths[n.Instance]
		p.operations += lengths[n.Instance]
	}
	return depths
}

// operationsOf estimates the instructions of a function within a formula.
func operationsOf(k *ir.Kernel) (count int) {
	for _, n := range k.Live() {
		switch n.Op {
		case ir.OpLoad, ir.OpStore, ir.OpConst, ir.OpBitcast:
		case ir.OpDiv, ir.OpSqrt:
			count += cost.GPUQuotientOperations
		case ir.OpUnordered:
			count-- // with its selection, it is gone unless the NaN reaches an output
		default:
			count++
		}
	}
	return count
}

// findKept has each stage keep the costly values that a later one would otherwise compute again.
func (p *plan) findKept(depths []int) {
	first := slices.Repeat([]int{len(p.stages)}, len(p.graph.Nodes)) // by node: the first stage that needs it
	last := make([]int, len(p.graph.Nodes))                          // and the last that uses it directly
	use := func(n *formula.Node, stage int) {
		first[n.ID], last[n.ID] = min(first[n.ID], stage), max(last[n.ID], stage)
	}
	for i, s := range p.stages {
		for _, n := range s.values {
			use(n, i)
		}
	}
	for _, n := range slices.Backward(p.graph.Nodes) {
		if n.Shape != formula.PerElement {
			continue
		}
		if n.Kind == formula.Further {
			first[n.Args[0].ID] = min(first[n.Args[0].ID], first[n.ID])
			continue
		}
		s := first[n.ID] // which computes all the results of the step
		for _, a := range n.Args {
			use(a, s)
		}
		for _, result := range p.graph.Results(n) {
			if s < last[result.ID] && depths[n.ID] >= cost.LeastKeptOperations {
				p.stages[s].kept = append(p.stages[s].kept, result)
			}
		}
	}
}

// countBytes completes the demand. What a stage computes takes the registers of what it has read.
func (p *plan) countBytes() {
	var inputs, outputs, kept int
	for i, index := range p.graph.Used() {
		port := p.graph.Ports[index]
		if !isArrayAlongRow(port) {
			continue
		}
		size := port.Elem.Size()
		if p.widest = max(p.widest, size); i < len(p.graph.Outputs) {
			outputs += size
		} else if inputs += size; port.Shape == formula.PerElement || p.graph.Part {
			p.loaded += size
		}
	}
	for _, s := range p.stages {
		for _, n := range s.kept {
			kept += n.Elem.Size()
		}
	}
	p.live = max(inputs, outputs, kept)
}

// isArrayAlongRow reports whether a port has memory with a value for each column.
func isArrayAlongRow(p formula.Port) bool {
	return (p.Shape == formula.PerElement || p.Shape == formula.PerColumn) && !p.Position
}
