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

// partialAccess selects a load or store of those lanes that belong to the first Count elements. A load pads the others.
func (m avx2) partialAccess(n *ir.Node) vector.Selection {
	if n.Op == ir.OpStore {
		return vector.Selection{Uses: n.Args, Temps: 1, Emit: func(o vector.Operands) {
			m.maskOfCount(n, o.Temps[0])
			m.emit("VMASKMOVPS", m.operand(o.Uses[0]), m.operand(o.Temps[0]), m.element(n))
		}}
	}
	padding := n.Graph.Const(n.Type, ir.Padding(n.Type))
	return vector.Selection{Uses: []*ir.Node{padding}, Tied: []int{0}, Temps: 2, Emit: func(o vector.Operands) {
		mask, loaded := o.Temps[0], o.Temps[1]
		m.maskOfCount(n, mask)
		m.emit("VMASKMOVPS", m.element(n), m.operand(mask), m.operand(loaded))
		m.op("VBLENDVPS", nil, mask, loaded, o.Def, o.Def)
	}}
}

// maskOfCount makes the mask of such an access. It is a window on a table that has true words, and then as many false ones.
func (m avx2) maskOfCount(n *ir.Node, mask vector.Place) {
	const half = 64 // bytes: one step has at most two vectors of a slice
	window := m.constant(vector.Lanes(ir.W64, 2*half, func(i int) int { return 8*i/half - 1 }))
	window.Index, window.Scale, window.Offset = scratch, 1, window.Offset+half+n.Offset*n.Size
	m.offsets = nil // as scratch may have held one
	m.emit("IMUL3Q", Immediate(-n.Size), scalars[vector.Count], scratch)
	m.emit("VMOVUPS", window, m.operand(mask))
}
