package arm64

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// fetch loads a lane at a time, with no branch: a lane whose mask is false reads the kernel's own arguments instead.
func (m *machine) fetch(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, EarlyClobber: true, Emit: func(o vector.Operands) {
		const table, wanted = scratch2, farAddress
		m.loadArgument(n.Param, table)
		for lane := range NEON.Lanes(n.Width) {
			m.emit(Instruction{Opcode: laneOut.of(n.Width), D: scratch, N: o.Uses[0].Index, Number: lane})
			m.emit(Instruction{Opcode: laneOut.of(n.Width), D: wanted, N: o.Uses[1].Index, Number: lane})
			m.emit(Instruction{Opcode: addShifted, D: scratch, N: table, M: scratch, Number: bits.TrailingZeros(uint(n.Size))})
			m.emit(Instruction{Opcode: compare, N: wanted})
			m.emit(Instruction{Opcode: selectIfUnequal, D: scratch, N: scratch, M: block})
			m.emit(Instruction{Opcode: loadLane.of(n.Width), D: o.Def.Index, N: scratch, Number: lane})
		}
	}}
}
