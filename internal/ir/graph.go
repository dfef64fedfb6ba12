package ir

import "encoding/binary"

// Kind says what the bits of a lane mean.
type Kind uint8

// The kinds of value. A store or a construct with several results has none.
const (
	KindNone Kind = iota
	KindFloat
	KindInt
	KindMask
)

// Type is the type of a node's value.
type Type struct {
	Kind  Kind
	Width Width
}

// Attrs is all that describes a node, but for its operands.
type Attrs struct {
	Op, Base Op
	Type
	Imm   uint64
	Param int
	Table Table
}

// A Node is one operation and its value.
type Node struct {
	Attrs
	Args  []*Node
	ID    int // position in the graph
	Graph *Graph
}

// A Graph holds nodes, each after its operands, and no two alike.
type Graph struct {
	Nodes []*Node
	// Lower, if set, may give a replacement for each node about to be added, or nil.
	Lower func(*Node) *Node

	known    map[nodeKey]*Node
	loopVars uint64
}

type nodeKey struct {
	Attrs
	args string // their IDs
}

// Add returns the node with these attributes and operands.
func (g *Graph) Add(attrs Attrs, args ...*Node) *Node {
	n := &Node{Attrs: attrs, Args: args, Graph: g}
	var ids []byte
	for _, a := range args {
		ids = binary.AppendUvarint(ids, uint64(a.ID))
	}
	key := nodeKey{attrs, string(ids)}
	if old := g.known[key]; old != nil {
		return old
	}
	result := simplify(n)
	if result == nil && g.Lower != nil {
		result = g.Lower(n)
	}
	if result == nil {
		result, n.ID = n, len(g.Nodes)
		g.Nodes = append(g.Nodes, n)
	}
	if g.known == nil {
		g.known = map[nodeKey]*Node{}
	}
	g.known[key] = result
	return result
}

// Const returns the constant with the given bits.
func (g *Graph) Const(t Type, bits uint64) *Node {
	return g.Add(Attrs{Op: OpConst, Type: t, Imm: bits & t.Width.allBits()})
}

// simplify returns a cheaper node with the same value, or nil.
func simplify(n *Node) *Node {
	if folded := fold(n); folded != nil {
		return folded
	}
	switch n.Op {
	case OpBitcast, OpNeg, OpNot:
		if n.Args[0].Op == n.Op {
			return n.Args[0].Args[0]
		}
	case OpAbs:
		if inner := n.Args[0]; inner.Op == OpAbs {
			return inner
		}
	case OpIAdd:
		if inner := n.Args[0]; inner.Op == OpISub && inner.Args[1].Op == OpConst && n.Args[1].Op == OpConst {
			return IAdd(Int{inner.Args[0]}, n.Args[1].Imm-inner.Args[1].Imm).Node
		}
	case OpShl, OpShr, OpSar:
		if n.Imm == 0 {
			return n.Args[0]
		}
		if inner, low := n.Args[0], uint64(1)<<(uint64(n.Width)-n.Imm)-1; n.Op == OpShl {
			switch {
			case inner.Op == OpShr && inner.Imm == n.Imm:
				return And(Int{inner.Args[0]}, low<<n.Imm).Node
			case inner.Op == OpAnd && inner.Args[1].Op == OpConst && inner.Args[1].Imm == low:
				return Shl(Int{inner.Args[0]}, int(n.Imm)).Node
			}
		}
	}
	return nil
}

// fold evaluates an operation on constants.
func fold(n *Node) *Node {
	if len(n.Args) == 0 || n.Op >= OpTarget || n.Op == OpResult || n.Kind != KindFloat && n.Kind != KindInt {
		return nil
	}
	args := make([]lane, len(n.Args))
	for i, a := range n.Args {
		if a.Op != OpConst {
			return nil
		}
		args[i].bits = a.Imm
	}
	return n.Graph.Const(n.Type, apply(n, args).bits)
}

// Live returns, in order, the nodes that the roots depend on, and the roots.
func (g *Graph) Live(roots ...*Node) []*Node {
	needed := make([]bool, len(g.Nodes))
	for _, n := range roots {
		needed[n.ID] = true
	}
	for id := len(g.Nodes) - 1; id >= 0; id-- {
		if needed[id] {
			for _, a := range g.Nodes[id].Args {
				needed[a.ID] = true
			}
		}
	}
	var live []*Node
	for id, n := range g.Nodes {
		if needed[id] {
			live = append(live, n)
		}
	}
	return live
}
