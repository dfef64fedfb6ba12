package x86

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// The general loop keeps a bit for each part that it may touch: in one register for real elements,
// and in another for complex ones. tailMask has the first of those bits for the first parameter.
// A mask for any other load or store is made when it is needed.
var (
	activeParts = [...]Register{1: scalars[vector.Index], 2: scratch2}
	tailMask    = Register{Mask, 7}
	scratchMask = Register{Mask, 6}
)

func (m avx512) LimitLanes(limit bool) {
	for parts := 1; parts <= 2; parts++ {
		if !slices.ContainsFunc(m.kernel.Params, func(p ir.Param) bool { return p.Elem.Parts() == parts }) {
			continue
		}
		m.emit("MOVQ", Immediate(-1), activeParts[parts])
		switch {
		case limit && parts == 1:
			m.emit("BZHIQ", scalars[vector.Count], activeParts[parts], activeParts[parts])
		case limit:
			m.emit("IMUL3Q", Immediate(parts), scalars[vector.Count], scratch)
			m.emit("BZHIQ", scratch, activeParts[parts], activeParts[parts])
		}
	}
	m.emit("KMOVW", activeParts[m.kernel.Params[0].Elem.Parts()], tailMask)
}

// maskFor returns the mask for a partial load or store.
func (m avx512) maskFor(n *ir.Node) Operand {
	parts := m.kernel.Params[n.Param].Elem.Parts()
	if parts == m.kernel.Params[0].Elem.Parts() && n.Offset == 0 {
		return tailMask
	}
	m.emit("RORXQ", Byte(n.Offset), activeParts[parts], scratch)
	m.emit("KMOVW", scratch, scratchMask)
	return scratchMask
}

// access selects a load or store. A partial load fills the other lanes with padding.
func (m avx512) access(n *ir.Node, partial bool) vector.Selection {
	if n.Op == ir.OpStore && !partial && n.Size == 1 && isOneOrZero(n.Args[0]) {
		return m.storeMask(n)
	}
	s := vector.Selection{Uses: n.Args}
	if partial && n.Op == ir.OpLoad {
		s.Uses, s.Tied = []*ir.Node{n.Graph.Const(n.Type, m.padding(n))}, []int{0}
	}
	s.Emit = func(o vector.Operands) {
		operands := []Operand{m.element(n), m.operand(o.Def)}
		if n.Op == ir.OpStore {
			operands = []Operand{m.operand(o.Uses[0]), operands[0]}
		}
		if partial {
			operands = slices.Insert(operands, 1, m.maskFor(n))
		}
		m.emit(m.resizingMove(n), operands...)
	}
	return s
}

func isOneOrZero(n *ir.Node) bool {
	is := func(n *ir.Node, bits uint64) bool { return n.Op == ir.OpConst && n.Bits == bits }
	return n.Op == ir.OpSelect && is(n.Args[1], 1) && is(n.Args[2], 0)
}

// storeMask makes bytes straight from a mask, which spares narrowing the lanes.
func (m avx512) storeMask(n *ir.Node) vector.Selection {
	ones := n.Graph.Const(ir.Type{Kind: ir.KindInt, Width: ir.W32}, 0x01010101)
	return vector.Selection{Uses: []*ir.Node{ones, n.Args[0].Args[0]}, Temps: 1, Emit: func(o vector.Operands) {
		m.emit("VMOVDQU8", low(o.Uses[0], 16), m.operand(o.Uses[1]), low(o.Temps[0], 16))
		m.last().Zeroing = true
		m.emit(ir.ByWidth[Mnemonic](n.Width, "VMOVUPS", "VMOVQ"), low(o.Temps[0], 16), m.element(n))
	}}
}

func (m avx512) gather(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, EarlyClobber: true, Emit: func(o vector.Operands) {
		m.emit("KXNORW", Register{Mask, 0}, Register{Mask, 0}, scratchMask)
		m.op("VXORPS", nil, o.Def, o.Def, o.Def)
		m.emit(spell("VGATHER%#", n.Width), m.gatherFrom(n, o.Uses[0]), scratchMask, m.operand(o.Def))
	}}
}

// padding returns the bits for the lanes of a load that are past the end of its input.
func (m *machine) padding(load *ir.Node) uint64 {
	if e := m.kernel.Params[load.Param].Elem; e.Half() {
		return e.Padding()
	}
	return ir.Padding(load.Type)
}
