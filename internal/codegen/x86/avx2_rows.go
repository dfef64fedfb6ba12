package x86

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

func (m *avx2) Label(name string) {
	m.offsets = nil
	m.machine.Label(name)
}

func (m *avx2) SetIfAny(s vector.Scalar, n int) {
	m.offsets = nil
	m.machine.SetIfAny(s, n)
}

func (m *avx2) rows(n *ir.Node) vector.Inst {
	return vector.Inst{Uses: n.Args, Spilled: true, Emit: func(o vector.Operands) {
		row := func(half int) operand.Op {
			offset := m.offset(n.Args[0], half*vector.RowBytes/n.Width.Bytes()+int(n.Imm), o.Uses[0])
			return operand.Mem{Base: poolBase, Index: offset, Scale: 1, Disp: m.pool.Offset(n.Table, poolCell)}
		}
		m.emit("VMOVUPS", row(0), sized(o.Def, vector.RowBytes))
		m.emit("VINSERTF128", operand.U8(1), row(1), m.operand(o.Def), m.operand(o.Def))
	}}
}

// offset returns a register with one lane of v, which is in the frame. It is one that the loop has no use for.
func (m *avx2) offset(v *ir.Node, lane int, place vector.Place) reg.GPPhysical {
	spare := append([]reg.GPPhysical{scratch, scratch2, scalars[vector.Index], reg.R15}, scalars[int(vector.Pointer)+len(m.kernel.Params):]...)
	i, held := m.offsets.Find(v, lane, len(spare))
	if !held {
		place.Index += lane * v.Width.Bytes()
		m.emit("MOVL", m.operand(place), spare[i])
	}
	return spare[i]
}
