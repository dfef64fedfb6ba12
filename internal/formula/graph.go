// Package formula holds what a formula of package expr means, for the CPU and the GPU alike:
// its graph of functions, the passes in which a long row is computed, and the rules for its arguments.
package formula

import (
	"encoding/binary"
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Shape says how often a value changes. Of two operands, the greater shape is that of the result.
type Shape uint8

// The shapes. Only a port can be PerColumn: reading it gives a value for each element.
const (
	Uniform Shape = iota
	PerRow
	PerColumn
	PerElement
)

// A Port is an argument of a run.
type Port struct {
	Name   string
	Elem   ir.Elem
	Shape  Shape
	Output bool
}

// A Kind is a kind of node.
type Kind uint8

// The kinds.
const (
	Read     Kind = iota // the Port
	Constant             // the Bits
	Apply                // the first result of the Instance
	Further              // a further result of its operand, which it follows in the graph
	Reduce               // the fold Instance of each row
)

// Attrs is all that describes a node, but for its operands.
type Attrs struct {
	Kind     Kind
	Elem     ir.Elem
	Instance *defs.Instance
	Port     int
	Bits     uint64
}

// A Node is one step and its value.
type Node struct {
	Attrs
	Args  []*Node
	ID    int // position in the graph
	Shape Shape
	Stage int // the most reductions on a path to it
}

// An Output is a node with the port that receives it.
type Output struct {
	Port int
	*Node
}

// A Graph holds nodes, each after its operands, and no two alike.
type Graph struct {
	Ports   []Port
	Nodes   []*Node
	Outputs []Output
	// Part says that the graph works on a part of one row, and so reduces only as far as a row of 16.
	Part bool

	known map[nodeKey]*Node
}

type nodeKey struct {
	Attrs
	args string // their IDs
}

// add returns the node with these attributes and operands.
func (g *Graph) add(attrs Attrs, args ...*Node) *Node {
	n := &Node{Attrs: attrs, Args: args, ID: len(g.Nodes)}
	var ids []byte
	for _, a := range args {
		ids = binary.AppendUvarint(ids, uint64(a.ID))
		n.Shape, n.Stage = max(n.Shape, a.Shape), max(n.Stage, a.Stage)
	}
	key := nodeKey{attrs, string(ids)}
	if old := g.known[key]; old != nil {
		return old
	}
	if g.known == nil {
		g.known = map[nodeKey]*Node{}
	}
	g.known[key], g.Nodes = n, append(g.Nodes, n)
	switch n.Kind {
	case Read:
		n.Shape = g.shapeRead(g.Ports[n.Port].Shape)
	case Reduce:
		n.Shape, n.Stage = PerRow, n.Stage+1
	case Apply:
		for i, p := range n.Instance.Outputs()[1:] {
			g.add(Attrs{Kind: Further, Elem: p.Elem, Bits: uint64(i)}, n)
		}
	}
	return n
}

func (g *Graph) shapeRead(port Shape) Shape {
	switch {
	case port == PerColumn:
		return PerElement
	case port == PerRow && g.Part:
		return Uniform
	}
	return port
}

// Results returns all the values that a node makes.
func (g *Graph) Results(n *Node) []*Node {
	if n.Kind != Apply {
		return g.Nodes[n.ID : n.ID+1]
	}
	return g.Nodes[n.ID : n.ID+len(n.Instance.Outputs())]
}

// Used returns the ports that the graph writes, and then those that it reads.
func (g *Graph) Used() (ports []int) {
	for _, o := range g.Outputs {
		ports = append(ports, o.Port)
	}
	for _, n := range g.Nodes {
		if n.Kind == Read {
			ports = append(ports, n.Port)
		}
	}
	return ports
}

// Reduces reports whether the graph has a reduction.
func (g *Graph) Reduces() bool {
	return slices.ContainsFunc(g.Outputs, func(o Output) bool { return o.Stage > 0 })
}

// Stages returns the graph's reductions. Those of one stage need only those before it.
func (g *Graph) Stages() (stages [][]*Node) {
	for _, n := range g.Nodes {
		if n.Kind == Reduce && n.Stage > len(stages) {
			stages = append(stages, nil)
		}
		if n.Kind == Reduce {
			stages[n.Stage-1] = append(stages[n.Stage-1], n)
		}
	}
	return stages
}

// extract fills g with what the outputs of another graph need. It reads each node that given names a port for.
func (g *Graph) extract(outputs []Output, given func(*Node) (port int, ok bool)) *Graph {
	copies := map[*Node]*Node{}
	var copyOf func(*Node) *Node
	copyOf = func(n *Node) *Node {
		if port, ok := given(n); ok {
			return g.add(Attrs{Kind: Read, Elem: n.Elem, Port: port})
		}
		if copies[n] == nil {
			args := make([]*Node, len(n.Args))
			for i, a := range n.Args {
				args[i] = copyOf(a)
			}
			copies[n] = g.add(n.Attrs, args...)
		}
		return copies[n]
	}
	for _, o := range outputs {
		g.Outputs = append(g.Outputs, Output{o.Port, copyOf(o.Node)})
	}
	g.known = nil
	return g
}

// Pruned returns the graph without what its outputs do not need.
func (g *Graph) Pruned() *Graph {
	return (&Graph{Ports: g.Ports}).extract(g.Outputs, func(*Node) (int, bool) { return 0, false })
}
