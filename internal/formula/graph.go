// Package formula holds what a formula of package expr means, for the CPU and the GPU alike:
// its graph of functions, the ways in which that is divided, and the rules for its arguments.
//
// Nothing here recurses on a graph, and all takes time in proportion to its nodes and ports.
package formula

import (
	"encoding/binary"
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Shape says how often a value changes. Of two operands, the greater shape is that of the result.
type Shape uint8

// The shapes. A Uniform value is the same throughout a run. Reading a port that is PerColumn
// gives a value for each element, so only a ColumnSum and what is made of it have that shape.
const (
	Uniform Shape = iota
	PerRow
	PerColumn
	PerElement
	Table // of any length; no value has this shape: see table.go
)

// A Port is an array or a single value that a graph reads or writes.
type Port struct {
	Name   string // empty for a temporary, which carries a value from one graph to another
	Elem   ir.Elem
	Shape  Shape
	Output bool

	// No argument gives a port that has one of these. A Position has no memory, as its values count up from 0.
	// A RowLength is Uniform, and holds the number of columns. One OfTable is Uniform too, and describes a table.
	Position, RowLength bool
	OfTable             TableField
	Most                int64 // the greatest value that they may reach
}

// A Kind is a kind of node.
type Kind uint8

// The kinds.
const (
	Read     Kind = iota // the Port
	Constant             // the Bits
	Apply                // the first result of the Instance
	Variable             // a value that a loop changes, while that is being written: see loop.go
	Further              // a further result of its operand, which it follows in the graph
	Reduce               // the fold Instance of each row
	Scan                 // the running sums of each row

	// These need all the rows, so they end a phase. No plan or kernel meets them: see phases.go.
	OverRows  // the reduction or scan Instance of operands that have a value for each row
	ColumnSum // by the addition Instance
)

// Attrs is all that describes a node, but for its operands.
type Attrs struct {
	Kind     Kind
	Elem     ir.Elem
	Instance *defs.Instance
	Loop     *Loop // if the Instance is one
	Port     int
	Bits     uint64
	// AnyNaN lets a step give any NaN for the canonical one, as nothing can tell them apart.
	AnyNaN bool

	composer *composer // of a step OverRows, for the graph of its phase
}

// A Node is one step and its value.
type Node struct {
	Attrs
	Args  []*Node
	ID    int // position in the graph
	Shape Shape
	Tier  int // the most reductions on a path to it, each of which must end before the next can start
	Level int // likewise, the most steps that need all the rows

	within int // not zero if it depends on a Variable: the first ID in the innermost loop that has such a one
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
	// Part says that the graph works on some columns of one long row. It cannot finish a reduction,
	// so it leaves 16 partial results of each. These reductions are its first outputs, in their order.
	Part bool
	// Guard, if set, says when the graph may be skipped.
	Guard *Guard

	composer *composer // see [Graph.AllowComposites]
	known    map[nodeKey]*Node
	open     []openLoop // the innermost last
}

type nodeKey struct {
	Attrs
	args string // their IDs
}

// add returns the node with these attributes and operands, which it makes if there is none.
func (g *Graph) add(attrs Attrs, args ...*Node) *Node {
	var ids []byte
	for _, a := range args {
		ids = binary.AppendUvarint(ids, uint64(a.ID))
	}
	key := nodeKey{attrs, string(ids)}
	if g.known == nil {
		g.known = map[nodeKey]*Node{}
	}
	if g.known[key] == nil {
		g.known[key] = g.addNew(attrs, args...)
	}
	return g.known[key]
}

// addNew appends a node that is known to be unlike the others, and after it any further results.
func (g *Graph) addNew(attrs Attrs, args ...*Node) *Node {
	n := &Node{Attrs: attrs, Args: args, ID: len(g.Nodes)}
	for _, a := range args {
		n.Shape, n.Tier, n.Level = max(n.Shape, a.Shape), max(n.Tier, a.Tier), max(n.Level, a.Level)
		n.within = max(n.within, a.within)
	}
	g.Nodes = append(g.Nodes, n)
	switch n.Kind {
	case Read:
		if n.Shape = g.Ports[n.Port].Shape; n.Shape == PerColumn {
			n.Shape = PerElement
		}
	case Reduce:
		n.Shape, n.Tier = PerRow, n.Tier+1
	case OverRows:
		if n.Level++; !n.Instance.Scans() {
			n.Shape = Uniform
		}
	case ColumnSum:
		n.Shape, n.Level = PerColumn, n.Level+1
	case Apply:
		for i, p := range n.Instance.Outputs()[1:] {
			g.addNew(Attrs{Kind: Further, Elem: p.Elem, Bits: uint64(i)}, n)
		}
	}
	return n
}

// step returns the node that computes n, or nil if there is none.
func (n *Node) step() *Node {
	switch n.Kind {
	case Read, Constant, Variable:
		return nil
	case Further:
		return n.Args[0]
	}
	return n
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
	return slices.ContainsFunc(g.Outputs, func(o Output) bool { return o.Tier > 0 })
}

// Scans reports whether the graph has a scan.
func (g *Graph) Scans() bool {
	return slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Kind == Scan })
}

// Tiers returns the graph's reductions. Those of one tier need only those before it.
func (g *Graph) Tiers() (tiers [][]*Node) {
	for _, n := range g.Nodes {
		if n.Kind == Reduce && n.Tier > len(tiers) {
			tiers = append(tiers, nil)
		}
		if n.Kind == Reduce {
			tiers[n.Tier-1] = append(tiers[n.Tier-1], n)
		}
	}
	return tiers
}

// stepsFor returns the steps that compute some values, each after those for its operands, and
// depth first, so that few values are alive at once. It visits a step only if enter says so,
// which must be at most once.
func stepsFor(values []*Node, enter func(step *Node) bool) (steps []*Node) {
	type visit struct {
		step    *Node
		pending []*Node // operands
	}
	path := []visit{{pending: values}}
	for {
		switch last := &path[len(path)-1]; {
		case len(last.pending) > 0:
			step := last.pending[0].step()
			last.pending = last.pending[1:]
			if step != nil && enter(step) {
				path = append(path, visit{step, step.Args})
			}
		case last.step == nil:
			return steps
		default:
			steps, path = append(steps, last.step), path[:len(path)-1]
		}
	}
}

// liveSteps returns the steps that the outputs need.
func (g *Graph) liveSteps() []*Node {
	seen := make([]bool, len(g.Nodes))
	return stepsFor(valuesOf(g.Outputs), func(step *Node) bool {
		first := !seen[step.ID]
		seen[step.ID] = true
		return first
	})
}

func valuesOf(outputs []Output) []*Node {
	values := make([]*Node, len(outputs))
	for i, o := range outputs {
		values[i] = o.Node
	}
	return values
}

// Pruned returns the graph without what its outputs do not need.
func (g *Graph) Pruned() *Graph {
	return g.divide(g.Ports, []share{{steps: g.liveSteps(), outputs: g.Outputs}}, nil)[0]
}
