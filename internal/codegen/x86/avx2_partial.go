package x86

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

var (
	// opCount gives the count of elements in every lane.
	opCount = ir.NewOp(ir.Operation{Name: "count", Result: ir.KindInt})
	// opMaskedLoad loads the lanes in which its operand is true, and gives zero in the others.
	opMaskedLoad = ir.NewOp(ir.Operation{Name: "maskedload", Result: ir.KindFloat, Operands: []ir.Kind{ir.KindMask}, Attributes: ir.HasAccess, Latency: 1})
)

// lowerLoadOr writes out vector.OpLoadOr, so that loads at one offset share their mask.
func lowerLoadOr(n *ir.Node) *ir.Node {
	count := ir.Int{Node: n.Graph.Add(ir.Attrs{Op: opCount, Type: ir.Type{Kind: ir.KindInt, Width: n.Width}})}
	indexes := ir.Int{Node: vector.Constant(n, vector.Lanes(n.Width, 32, func(lane int) int { return n.Offset + lane }))}
	inside, attrs, padding := ir.ILess(indexes, count), n.Attrs, n.Args[0]
	attrs.Op = opMaskedLoad
	loaded := n.Graph.Add(attrs, inside.Node)
	if padding.Op == ir.OpConst && padding.Bits == 0 {
		return loaded
	}
	return ir.Build(ir.OpSelect, n.Kind, inside.Node, loaded, padding)
}

func (m avx2) count(n *ir.Node) vector.Selection {
	return vector.Selection{Emit: func(o vector.Operands) {
		m.emit("VMOVQ", scalars[vector.Count], low(o.Def, 16))
		m.emit(ir.ByWidth[Mnemonic](n.Width, "VBROADCASTSS", "VBROADCASTSD"), low(o.Def, 16), m.operand(o.Def))
	}}
}

func (m avx2) maskedLoad(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		m.emit("VMASKMOVPS", m.element(n), m.operand(o.Uses[0]), m.operand(o.Def))
	}}
}
