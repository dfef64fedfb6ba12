package x86

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// A gather reads nothing for a lane whose mask is false. It clears the mask as it goes, so it gets a copy.
// It also keeps the old result in such lanes, and would wait for that unless the register were zeroed first.

func (m avx2) fetch(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Temps: 2, EarlyClobber: true, Emit: func(o vector.Operands) {
		index, mask := m.gatherIndex(o.Uses[0], o.Temps[1]), o.Temps[0]
		m.Move(mask, o.Uses[1])
		m.op("VXORPS", nil, o.Def, o.Def, o.Def)
		m.emit(spell("VGATHER%#", n.Width), m.operand(mask), m.entriesOf(n, index), m.operand(o.Def))
	}}
}

func (m avx512) fetch(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, EarlyClobber: true, Emit: func(o vector.Operands) {
		m.emit("KMOVW", m.operand(o.Uses[1]), scratchMask)
		m.op("VXORPS", nil, o.Def, o.Def, o.Def)
		m.emit(spell("VGATHER%#", n.Width), m.entriesOf(n, o.Uses[0]), scratchMask, m.operand(o.Def))
	}}
}

// entriesOf returns the addresses that a vector of indexes names in the table of a fetch.
func (m *machine) entriesOf(fetch *ir.Node, indexes vector.Place) Memory {
	m.offsets = nil // as scratch may have held one
	m.emit("MOVQ", m.argument(fetch.Param), scratch)
	return Memory{Base: scratch, Index: low(indexes, m.target.Bytes), Scale: fetch.Size}
}
