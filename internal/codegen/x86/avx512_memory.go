package x86

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// The general loop keeps a bit for each part that it may touch, for elements of one part and of two.
// tailMask has the first of those for the first parameter; other masks are made when needed.
var (
	activeParts = []reg.GPPhysical{1: scalars[vector.Index], 2: scratch2}
	tailMask    = reg.K7
	scratchMask = reg.K6
)

func (m *avx512) LimitLanes(limit bool) {
	for parts := 1; parts <= 2; parts++ {
		switch {
		case !slices.ContainsFunc(m.kernel.Params, func(p ir.Param) bool { return p.Elem.Parts() == parts }):
		case limit && parts == 1:
			m.emit("BZHIQ", scalars[vector.Count], activeParts[parts], activeParts[parts])
		case limit:
			m.emit("IMUL3Q", operand.I32(parts), scalars[vector.Count], scratch)
			m.emit("BZHIQ", scratch, activeParts[parts], activeParts[parts])
		default:
			m.emit("MOVQ", operand.I32(-1), activeParts[parts])
		}
	}
	m.emit("KMOVW", activeParts[m.kernel.Params[0].Elem.Parts()], tailMask)
}

// maskFor returns the mask for a partial load or store.
func (m *avx512) maskFor(n *ir.Node) operand.Op {
	parts := m.kernel.Params[n.Param].Elem.Parts()
	if parts == m.kernel.Params[0].Elem.Parts() && n.Imm == 0 {
		return tailMask
	}
	m.emit("RORXQ", operand.U8(n.Imm), activeParts[parts], scratch)
	m.emit("KMOVW", scratch, scratchMask)
	return scratchMask
}

// resizingMove returns the instruction that moves lanes to or from memory, where they may be narrower.
func (m *machine) resizingMove(n *ir.Node) string {
	letters := map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}
	lane, stored := letters[n.Width.Bytes()], letters[vector.StoredSize(m.kernel, n)]
	switch {
	case m.kernel.Params[n.Param].Scalar:
		return "VBROADCAST" + ir.ByWidth(n.Width, "SS", "SD")
	case m.streaming && n.Op == ir.OpStore:
		return "VMOVNTPS"
	case lane == stored:
		return spell("VMOVU#", n.Width)
	case n.Op == ir.OpLoad && m.kernel.Params[n.Param].Elem.Signed():
		return "VPMOVSX" + stored + lane
	case n.Op == ir.OpLoad:
		return "VPMOVZX" + stored + lane
	}
	return "VPMOV" + lane + stored
}

func (m *avx512) access(n *ir.Node, partial bool) vector.Inst {
	if n.Op == ir.OpStore && !partial && vector.StoredSize(m.kernel, n) == 1 && isOneOrZero(n.Args[0]) {
		return m.storeMask(n)
	}
	inst := vector.Inst{Uses: n.Args}
	if partial && n.Op == ir.OpLoad {
		inst.Uses, inst.Tied = []*ir.Node{n.Graph.Const(n.Type, ir.Padding(n.Type))}, []int{0}
	}
	inst.Emit = func(o vector.Operands) {
		operands := []operand.Op{m.element(n), m.operand(o.Def)}
		if n.Op == ir.OpStore {
			operands = []operand.Op{m.operand(o.Uses[0]), m.element(n)}
		}
		if partial {
			operands = slices.Insert(operands, 1, m.maskFor(n))
		}
		m.emit(m.resizingMove(n), operands...)
	}
	return inst
}

func isOneOrZero(n *ir.Node) bool {
	return n.Op == ir.OpSelect && n.Args[1] == n.Graph.Const(n.Type, 1) && n.Args[2] == n.Graph.Const(n.Type, 0)
}

// storeMask makes bytes straight from a mask, which spares narrowing the lanes.
func (m *avx512) storeMask(n *ir.Node) vector.Inst {
	ones := n.Graph.Const(ir.Type{Kind: ir.KindInt, Width: ir.W32}, 0x01010101)
	return vector.Inst{Uses: []*ir.Node{ones, n.Args[0].Args[0]}, Temps: 1, Emit: func(o vector.Operands) {
		m.emit("VMOVDQU8.Z", sized(o.Uses[0], 16), m.operand(o.Uses[1]), sized(o.Temps[0], 16))
		m.emit(ir.ByWidth(n.Width, "VMOVUPS", "VMOVQ"), sized(o.Temps[0], 16), m.element(n))
	}}
}
