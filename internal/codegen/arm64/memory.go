package arm64

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// element returns the address of a load or store, and the number of bytes that it touches.
func (m *machine) element(n *ir.Node) (at string, bytes int) {
	return address(vector.AddressOf(m.kernel, n, 0)), 16 / n.Width.Bytes() * vector.StoredSize(m.kernel, n)
}

func (m *machine) load(n *ir.Node) vector.Inst {
	at, bytes := m.element(n)
	return vector.Inst{Emit: func(o vector.Operands) {
		if m.kernel.Params[n.Param].Scalar {
			m.emit(fmt.Sprintf("VLD1R %s, [V%d.%s]", at, o.Def.Index, ir.ByWidth(n.Width, "S4", "D2")))
			return
		}
		m.emit(sizedMoves[bytes] + " " + at + ", " + m.operand(o.Def))
		if m.kernel.Params[n.Param].Elem.Size() == 1 {
			m.emit(fmt.Sprintf("VUXTL V%[1]d.B8, V%[1]d.H8", o.Def.Index))
		}
		if bytes < 16 {
			extend := map[ir.Elem]string{ir.Int32: "sxtl", ir.Int16: "sxtl.h"}[m.kernel.Params[n.Param].Elem]
			m.word(cmp.Or(extend, "uxtl.h"), n.Width, 0, o.Def, o.Def)
		}
	}}
}

func (m *machine) store(n *ir.Node) vector.Inst {
	at, bytes := m.element(n)
	if bytes == 16 {
		return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) { m.emit("FMOVQ " + m.operand(o.Uses[0]) + ", " + at) }}
	}
	return vector.Inst{Uses: n.Args, Temps: 1, Emit: func(o vector.Operands) {
		// Each step keeps the low half of every lane.
		from, to := o.Uses[0].Index, o.Temps[0].Index
		for lane, left := n.Width.Bytes(), 16; left > bytes; lane, left = lane/2, left/2 {
			halves := map[int]string{8: "S4", 4: "H8", 2: "B16"}[lane]
			m.emit(fmt.Sprintf("VUZP1 V%[1]d.%[3]s, V%[1]d.%[3]s, V%[2]d.%[3]s", from, to, halves))
			from = to
		}
		source := m.operand(o.Temps[0])
		if bytes < 4 {
			m.emit("FMOVS " + source + ", " + scratch)
			source = scratch
		}
		m.emit(sizedMoves[bytes] + " " + source + ", " + at)
	}}
}

func (m *machine) tableBytes(n *ir.Node) vector.Inst {
	var names []string
	for i := range len(n.Table) / 16 {
		names = append(names, fmt.Sprintf("V%d.B16", firstTable+i))
	}
	registers := "[" + strings.Join(names, ", ") + "]"
	return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
		if m.loadedTable != n.Table {
			m.emit(fmt.Sprintf("ADD $%d, %s, %s", m.pool.Offset(n.Table, 16), poolBase, scratch))
			m.emit("VLD1 (" + scratch + "), " + registers)
			m.loadedTable = n.Table
		}
		m.emit(fmt.Sprintf("VTBL V%d.B16, %s, V%d.B16", o.Uses[0].Index, registers, o.Def.Index))
	}}
}

func (m *machine) gather(n *ir.Node) vector.Inst {
	return vector.Inst{Uses: n.Args, EarlyClobber: true, Emit: func(o vector.Operands) {
		m.emit("MOVD $·" + n.Table.Name() + "(SB), " + scratch2)
		for i := range 16 / n.Width.Bytes() {
			lane := fmt.Sprintf(".%s[%d]", ir.ByWidth(n.Width, "S", "D"), i)
			m.emit(fmt.Sprintf("VMOV V%d%s, %s", o.Uses[0].Index, lane, scratch))
			m.emit(fmt.Sprintf("ADD %s<<%d, %s, %[1]s", scratch, ir.ByWidth(n.Width, 2, 3), scratch2))
			m.emit(fmt.Sprintf("VLD1 (%s), V%d%s", scratch, o.Def.Index, lane))
		}
	}}
}

func (m *machine) row(n *ir.Node) vector.Inst {
	const firstSpare, spares = 19, 8
	return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
		i, held := m.rows.Find(n.Args[0], int(n.Imm), spares)
		if !held {
			m.emit(fmt.Sprintf("VMOV V%d.S[%d], R%d", o.Uses[0].Index, int(n.Imm)*n.Width.Bytes()/4, firstSpare+i))
			m.emit(fmt.Sprintf("ADD %s, R%d", poolBase, firstSpare+i))
		}
		m.emit(fmt.Sprintf("FMOVQ %d(R%d), %s", m.pool.Offset(n.Table, 16), firstSpare+i, m.operand(o.Def)))
	}}
}
