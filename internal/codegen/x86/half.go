package x86

import (
	"github.com/mmcloughlin/avo/operand"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// half returns the instruction for a conversion to or from Float16. The hardware's encodings are
// packed, as in memory: so a conversion absorbs its load or store, and otherwise packs or unpacks.
func (m *machine) half(n *ir.Node, c vector.Context) (vector.Inst, bool) {
	packed := func(p vector.Place) operand.Op { return sized(p, m.target.Bytes/2) }
	control := func(n *ir.Node) operand.Op { return operand.U8(roundingControls[n.Imm]) }
	switch {
	case n.Op == ir.OpStore && n.Args[0].Op == ir.OpToFloat16 && !c.Partial:
		return vector.Inst{Uses: n.Args[0].Args, Temps: 1, Emit: func(o vector.Operands) {
			m.emit("VCVTPS2PH", control(n.Args[0]), m.operand(o.Uses[0]), packed(o.Temps[0]))
			m.emit("VMOVUPS", packed(o.Temps[0]), m.element(n))
		}}, true
	case n.Op == ir.OpToFloat16:
		return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit("VCVTPS2PH", control(n), m.operand(o.Uses[0]), packed(o.Def))
			m.emit("VPMOVZXWD", packed(o.Def), m.operand(o.Def))
		}}, true
	case n.Op == ir.OpFromFloat16 && n.Args[0].Op == ir.OpLoad && !c.Partial:
		return vector.Inst{Emit: func(o vector.Operands) { m.emit("VCVTPH2PS", m.element(n.Args[0]), m.operand(o.Def)) }}, true
	case n.Op == ir.OpFromFloat16:
		return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
			if m.target.Masks > 0 {
				m.emit("VPMOVDW", m.operand(o.Uses[0]), packed(o.Def))
			} else {
				m.op("VPACKUSDW", nil, o.Uses[0], o.Uses[0], o.Def)
				m.op("VPERMPD", swapMiddle, o.Def, o.Def)
			}
			m.emit("VCVTPH2PS", packed(o.Def), m.operand(o.Def))
		}}, true
	}
	return vector.Inst{}, false
}
