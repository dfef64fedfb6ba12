package vector

import "github.com/devmath-go/devmath/internal/ir"

// OpFetchLanes is ir.OpFetch of as many bytes as a lane has. Its first operand counts in
// entries of Size bytes, from the address that is the value of the scalar parameter Param.
var OpFetchLanes = ir.NewOp(ir.Operation{
	Name: "fetchlanes", Result: ir.KindInt, Operands: []ir.Kind{ir.KindInt, ir.KindMask}, Attributes: ir.HasAccess, Latency: 20,
})

// fetch returns vector i of an ir.OpFetch.
//
// An entry that is narrower than a lane comes with some neighbours, which must be in the table too. So the lane
// is the one that ends with the entry, or for the first few entries the one with which the table starts.
func (v *vectorizer) fetch(n *ir.Node, i int) *ir.Node {
	index, where, size := ir.Int{Node: v.vectors[n.Args[0].ID][i]}, v.vectors[n.Args[1].ID][i], 1<<n.Shift
	laneAt := func(first ir.Int) ir.Int {
		return ir.Int{Node: ir.BuildWith(ir.Attrs{Op: OpFetchLanes, Param: n.Args[2].Param, Size: size}, ir.KindInt, first.Node, where)}
	}
	neighbours := n.Width.Bytes()/size - 1
	if neighbours == 0 {
		return laneAt(index).Node
	}
	before := ir.IMin(index, neighbours)
	return ir.ShrBy(laneAt(ir.ISub(index, before)), ir.Shl(before, 3+n.Shift)).Node
}
