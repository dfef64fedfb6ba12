package formula

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// WithNarrowIndexes is a pass for rows that an int32 can count. It has ArgMax and ArgMin of
// float32 values look for their column in lanes of 32 bits, which takes half the vectors.
func (g *Graph) WithNarrowIndexes() *Graph {
	isCandidate := func(n *Node) bool {
		return n.Kind == Apply && n.Instance.Function.Name == "Candidate" && n.Instance.T == ir.Float32 &&
			n.Args[0].Kind == Read && g.Ports[n.Args[0].Port].Position
	}
	first := slices.IndexFunc(g.Nodes, isCandidate)
	if first < 0 {
		return g
	}
	column := g.Nodes[first].Args[0]
	narrow := &Graph{Ports: slices.Clone(g.Ports), Part: g.Part}
	narrow.Ports[column.Port].Elem = ir.Int32

	// Each value that has become an int32 is widened again for its other users.
	copies, int32s := make([]*Node, len(g.Nodes)), make([]*Node, len(g.Nodes))
	for _, n := range g.Nodes {
		args := make([]*Node, len(n.Args))
		for i, a := range n.Args {
			args[i] = copies[a.ID]
		}
		switch {
		case n.Kind == Further:
		case n == column:
			int32s[n.ID] = narrow.addNew(Attrs{Kind: Read, Elem: ir.Int32, Port: n.Port})
		case isCandidate(n) && n.Args[0] == column:
			holds := narrow.step(catalog.Equal(), ir.Uint32, narrow.step(catalog.Bits(), ir.Float32, args[1]), narrow.step(catalog.Bits(), ir.Float32, args[2]))
			int32s[n.ID] = narrow.step(catalog.Select(), ir.Int32, holds, int32s[column.ID], narrow.Constant(ir.Int32, math.MaxInt32))
		case n.Kind == Reduce && n.Instance.Function.Name == "IntMinOf" && int32s[n.Args[0].ID] != nil:
			int32s[n.ID] = narrow.step(catalog.IntMinOf(), ir.Int32, int32s[n.Args[0].ID])
		default:
			copy(copies[n.ID:], narrow.Results(narrow.addNew(n.Attrs, args...)))
		}
		if int32s[n.ID] != nil {
			copies[n.ID] = narrow.Call(catalog.IntConvert().Instance(ir.Variant{T: ir.Int64, I: ir.Int32}), int32s[n.ID])[0]
		}
	}
	for _, o := range g.Outputs {
		narrow.Outputs = append(narrow.Outputs, Output{o.Port, copies[o.ID]})
	}
	return narrow.Pruned()
}
