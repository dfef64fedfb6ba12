package formula

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// mostKernelPorts bounds the arguments of one GPU kernel. CUDA takes 4 KB of
// them, but a thread that holds so many values has run out of registers long before.
const mostKernelPorts = 120

// A Chain is a graph as GPU kernels of bounded size, which run in order on the same elements.
// Nearly every formula makes a chain of one. In a longer one, an output may be written before the last input is read.
type Chain struct {
	Kernels []Kernel
	// Ports has those of the graph, and then the temporaries that carry values between the kernels.
	Ports []Port
}

// A Kernel is a link of a chain.
type Kernel struct {
	// Graph is shared by the kernels of a program that differ only in their ports, so it is compiled once.
	Graph *Graph
	// Ports stand for those that [Graph.Used] lists.
	Ports []int
}

// Chain returns the kernels for the program's body, or for the elements of one of its passes.
func (p *Program) Chain(g *Graph) *Chain {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.chains == nil {
		p.chains, p.kernels = map[*Graph]*Chain{}, map[string]*Graph{}
	}
	if p.chains[g] != nil {
		return p.chains[g]
	}
	graphs := []*Graph{g}
	if shares := g.kernelShares(); len(shares) > 1 {
		graphs = g.divide(g.Ports, shares, sameShape)
	}
	c := &Chain{Ports: graphs[0].Ports}
	for _, link := range graphs {
		key := link.signature()
		if p.kernels[key] == nil {
			p.kernels[key] = link
		}
		c.Kernels = append(c.Kernels, Kernel{p.kernels[key], link.Used()})
	}
	p.chains[g] = c
	return c
}

// signature returns a text that is equal for graphs that do the same to their ports, whichever those are.
func (g *Graph) signature() string {
	text := fmt.Append(nil, g.Part)
	for _, n := range g.Nodes {
		text = fmt.Appendf(text, ";%d %s %p %d", n.Kind, n.Elem, n.Instance, n.Bits)
		if n.Kind == Read {
			text = fmt.Append(text, " ", g.Ports[n.Port].Shape, g.Ports[n.Port].Position)
		}
		for _, a := range n.Args {
			text = fmt.Append(text, " ", a.ID)
		}
	}
	for _, o := range g.Outputs {
		text = fmt.Appendf(text, ">%d %d", o.ID, g.Ports[o.Port].Shape)
	}
	return string(text)
}

// kernelShares takes the steps in order, each followed by its outputs, and starts a kernel whenever one is full.
func (g *Graph) kernelShares() []share {
	c := &kernelCutter{graph: g, uses: make([]int, len(g.Nodes)), lengths: map[*defs.Instance]int{}}
	outputsOf := make([][]Output, len(g.Nodes))
	for _, o := range g.Outputs {
		outputsOf[o.ID] = append(outputsOf[o.ID], o)
		c.uses[o.ID]++
	}
	for _, n := range g.Nodes {
		for _, a := range n.Args {
			if n.step() == n {
				c.uses[a.ID]++
			}
		}
	}
	c.startKernel()
	for _, n := range g.Nodes {
		if n.step() == n {
			c.addStep(n)
		}
		for _, o := range outputsOf[n.ID] {
			c.addOutput(o)
		}
	}
	return c.shares
}

type kernelCutter struct {
	graph   *Graph
	shares  []share
	uses    []int // by node: how many are still to come
	lengths map[*defs.Instance]int

	// Of the last kernel:
	ports      int // if it ended now: for what it reads, its outputs, and its values that are still needed
	operations int
	read       map[*Node]bool
	tiers      map[*Node]int // for each value that it computes, the most of its reductions on a path there
}

func (c *kernelCutter) startKernel() {
	c.shares = append(c.shares, share{part: c.graph.Part})
	c.ports, c.operations, c.read, c.tiers = 0, 0, map[*Node]bool{}, map[*Node]int{}
}

func (c *kernelCutter) last() *share { return &c.shares[len(c.shares)-1] }

func (c *kernelCutter) isEmpty() bool { return len(c.last().steps)+len(c.last().outputs) == 0 }

// scans reports whether the last kernel is a scan, which shares it with no other step.
func (c *kernelCutter) scans() bool { return len(c.last().steps) > 0 && c.last().steps[0].Kind == Scan }

// outputPorts is the most ports that an output adds to a kernel: its own, and one to read its value.
const outputPorts = 2

func (c *kernelCutter) addStep(n *Node) {
	results, operations := c.graph.Results(n), c.operationsOf(n)
	// Room is left for an output, since a partial reduction cannot be handed to another kernel.
	ports := len(n.Args) + len(results) + outputPorts
	overlong := c.operations > 0 && c.operations+operations > cost.MostGPUOperations
	if overlong || n.Kind == Scan && !c.isEmpty() || c.scans() || c.ports+ports > mostKernelPorts || c.tierOf(n) > cost.MostGPUTiers {
		c.startKernel()
	}

	tier := c.tierOf(n)
	for _, a := range n.Args {
		c.use(a)
	}
	for _, r := range results {
		if c.tiers[r] = tier; c.uses[r.ID] > 0 {
			c.ports++
		}
	}
	c.operations += operations
	last := &c.shares[len(c.shares)-1]
	last.steps = append(last.steps, n)
}

func (c *kernelCutter) operationsOf(n *Node) int {
	if n.Kind == Reduce {
		return cost.GPUReductionOperations
	}
	if c.lengths[n.Instance] == 0 {
		c.lengths[n.Instance] = len(n.Instance.Live())
	}
	return c.lengths[n.Instance]
}

func (c *kernelCutter) tierOf(n *Node) (tier int) {
	for _, a := range n.Args {
		tier = max(tier, c.tiers[a])
	}
	if n.Kind == Reduce {
		tier++
	}
	return tier
}

func (c *kernelCutter) addOutput(o Output) {
	// A scan has one output. That cannot be a port if later kernels need the sums too, as they come through a temporary.
	if c.ports+outputPorts > mostKernelPorts || c.scans() && (o.Node != c.last().steps[0] || c.uses[o.ID] > 1) {
		c.startKernel()
	}
	c.ports++
	c.use(o.Node)
	last := &c.shares[len(c.shares)-1]
	last.outputs = append(last.outputs, o)
}

// use counts one use of a value by the last kernel.
func (c *kernelCutter) use(n *Node) {
	c.uses[n.ID]--
	switch _, computed := c.tiers[n]; {
	case computed && c.uses[n.ID] == 0:
		c.ports--
	case !computed && n.Kind != Constant && !c.read[n]:
		c.read[n] = true
		c.ports++
	}
}
