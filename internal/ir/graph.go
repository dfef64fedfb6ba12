package ir

import (
	"encoding/binary"
	"fmt"

	"github.com/devmath-go/devmath/num"
)

// Kind says what the bits of a lane mean. Each kind is one bit, so that a Kind can also be a set.
type Kind uint8

// The kinds of value. A store, an exit, a rare path and a loop have no value of their own.
const (
	KindNone  Kind = 0
	KindFloat Kind = 1
	KindInt   Kind = 2
	KindMask  Kind = 4
)

// Type is the type of a node's value.
type Type struct {
	Kind  Kind
	Width Width
}

// name returns one such as f32, i64 or m32.
func (t Type) name() string {
	return fmt.Sprint([]string{KindFloat: "f", KindInt: "i", KindMask: "m"}[t.Kind], t.Width)
}

// Attrs is all that describes a node, but for its operands. [Operation.Attributes] says which fields apply.
type Attrs struct {
	Type
	Bits uint64 // of a constant

	// A load or store moves Size bytes for each lane. They lie Offset parts after the current
	// element of parameter Param, where a part is a real element or half a complex one.
	Param, Offset, Size int

	Index int // which of several results, variables or halves
	Shift int // by how many bits
	Table Table
	Op    Op
	Mode  num.Rounding
}

// A Node is one operation and its value.
type Node struct {
	Attrs
	Args    []*Node
	Results []*Node // of a rare path or a loop
	ID      int     // position in the graph
	Graph   *Graph
}

// A Graph holds nodes, each after its operands, and no two alike.
type Graph struct {
	Nodes []*Node
	// Untyped says that floats and integers may stand for each other, as they do in a vector register.
	Untyped bool

	rule     Rule // is offered each node that is about to be added
	known    map[nodeKey]*Node
	loopVars int
}

// A Rule returns a replacement for a node, or nil to keep it. It may add to the node's graph.
type Rule func(*Node) *Node

type nodeKey struct {
	Attrs
	firstArgs [3]*Node
	otherArgs string // their IDs
}

// Add returns the node with these attributes and operands, or a simpler one with the same value.
func (g *Graph) Add(attrs Attrs, args ...*Node) *Node {
	key := nodeKey{Attrs: attrs}
	var ids []byte
	for _, a := range args[copy(key.firstArgs[:], args):] {
		ids = binary.AppendUvarint(ids, uint64(a.ID))
	}
	key.otherArgs = string(ids)
	if old := g.known[key]; old != nil {
		return old
	}

	n := &Node{Attrs: attrs, Args: args, Graph: g}
	result := simplify(n)
	if result == nil && g.rule != nil {
		result = g.rule(n)
	}
	if result == nil {
		result = g.append(n)
	}
	if g.known == nil {
		g.known = map[nodeKey]*Node{}
	}
	g.known[key] = result
	return result
}

// OnRecord, if set, is called with each new node, so that a tool can note the line of source that made it.
var OnRecord func(*Node)

// append adds n, and after it any results that it has.
func (g *Graph) append(n *Node) *Node {
	n.ID, g.Nodes = len(g.Nodes), append(g.Nodes, n)
	if OnRecord != nil {
		OnRecord(n)
	}
	var models []*Node
	switch n.Op {
	case OpRare:
		_, models, _ = n.Branch()
	case OpLoop:
		_, models, _, _ = n.Loop()
	}
	for i, model := range models {
		result := &Node{Attrs: Attrs{Op: OpResult, Type: model.Type, Index: i}, Args: []*Node{n}, Graph: g}
		n.Results = append(n.Results, g.append(result))
	}
	return n
}

// Repeat adds a node like n, which must have no results, for a scheduler that computes a value twice.
func (g *Graph) Repeat(n *Node) *Node { return g.append(&Node{Attrs: n.Attrs, Args: n.Args, Graph: g}) }

// Const returns the constant with the given bits.
func (g *Graph) Const(t Type, bits uint64) *Node {
	return g.Add(Attrs{Op: OpConst, Type: t, Bits: bits & t.Width.allBits()})
}

// Live returns, in order, the nodes that the roots depend on, and the roots.
func (g *Graph) Live(roots ...*Node) []*Node {
	needed := make([]bool, len(g.Nodes))
	for _, n := range roots {
		needed[n.ID] = true
	}
	count := 0
	for id := len(g.Nodes) - 1; id >= 0; id-- {
		if needed[id] {
			count++
			for _, a := range g.Nodes[id].Args {
				needed[a.ID] = true
			}
		}
	}
	live := make([]*Node, 0, count)
	for id, n := range g.Nodes {
		if needed[id] {
			live = append(live, n)
		}
	}
	return live
}

// Users returns, by ID, how often each node of the graph is an operand of the given ones.
func (g *Graph) Users(nodes []*Node) []int {
	users := make([]int, len(g.Nodes))
	for _, n := range nodes {
		for _, a := range n.Args {
			users[a.ID]++
		}
	}
	return users
}

// copies holds, by ID, what the nodes of one graph have become in another.
type copies []*Node

func (c copies) of(nodes []*Node) []*Node {
	out := make([]*Node, len(nodes))
	for i, n := range nodes {
		out[i] = c[n.ID]
	}
	return out
}

// add copies n, whose operands have been copied, into g.
func (c copies) add(g *Graph, n *Node) {
	switch n.Op {
	case OpLoopVar:
		c[n.ID] = g.LoopVar(n.Type)
	case OpResult:
		c[n.ID] = c[n.Args[0].ID].Results[n.Index]
	default:
		c[n.ID] = g.Add(n.Attrs, c.of(n.Args)...)
	}
}
