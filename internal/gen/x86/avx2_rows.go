package x86

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/devmath-go/devmath/internal/gen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// A heldOffset is one lane of a vector of offsets, in a general-purpose register.
type heldOffset struct {
	vector   *ir.Node
	lane     int
	register reg.GPPhysical
}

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

// offset returns a register with one lane of v, which is in the frame. Those that
// a loop has no use for keep the last lanes, as the next rows will want them again.
func (m *avx2) offset(v *ir.Node, lane int, place vector.Place) reg.GPPhysical {
	spare := append([]reg.GPPhysical{scratch, scratch2, scalars[vector.Index], reg.R15}, scalars[int(vector.Pointer)+len(m.kernel.Params):]...)
	i := slices.IndexFunc(m.offsets, func(h heldOffset) bool { return h.vector == v && h.lane == lane })
	if i < 0 {
		if len(m.offsets) < len(spare) {
			m.offsets = slices.Insert(m.offsets, 0, heldOffset{register: spare[len(m.offsets)]})
		}
		i, m.offsets[0].vector, m.offsets[0].lane = 0, v, lane
		place.Index += lane * v.Width.Bytes()
		m.emit("MOVL", m.operand(place), m.offsets[0].register)
	}
	held := m.offsets[i]
	m.offsets = append(slices.Delete(m.offsets, i, i+1), held)
	return held.register
}
