package arm64

import (
	"fmt"
	"math/bits"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// element returns the address of a load or store.
func (m *machine) element(n *ir.Node) (base, offset int) {
	if n.Param >= m.convention.Pointers(m.kernel) {
		return block, 8 * n.Param
	}
	a := vector.AddressOf(m.kernel, n, 0)
	return m.read(a.Base), a.Offset
}

// loadVector loads the elements, and doubles their size until they fill their lanes.
func (m *machine) loadVector(n *ir.Node) vector.Selection {
	by, extend := sizedMoves[NEON.Lanes(n.Width)*n.Size], extendZero
	if m.kernel.Params[n.Param].Elem.Signed() {
		extend = extendSign
	}
	return vector.Selection{Emit: func(o vector.Operands) {
		if base, offset := m.element(n); by.size >= 4 {
			m.load(by, o.Def.Index, base, offset)
		} else {
			m.load(by, scratch, base, offset)
			m.emit(Instruction{Opcode: lowWordIn, D: o.Def.Index, N: scratch})
		}
		for size := n.Size; size < n.Width.Bytes(); size *= 2 {
			m.op(extend[size], o.Def, o.Def)
		}
	}}
}

// loadOr has no masked load to use. It replaces the padding a lane at a time, until the input ends.
func (m *machine) loadOr(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Tied: []int{0}, Emit: func(o vector.Operands) {
		base, offset := m.element(n)
		end := fmt.Sprint("end", len(m.code))
		for lane := range NEON.Lanes(n.Width) {
			m.JumpIf(vector.Count, vector.Below, n.Offset+lane+1, end)
			m.add(scratch, base, offset+lane*n.Size)
			m.emit(Instruction{Opcode: loadLane.of(n.Width), D: o.Def.Index, N: scratch, Number: lane})
		}
		m.Label(end)
	}}
}

// storeVector keeps the low half of each lane until they have the size of an element, and stores them.
func (m *machine) storeVector(n *ir.Node) vector.Selection {
	by, s := sizedMoves[NEON.Lanes(n.Width)*n.Size], vector.Selection{Uses: n.Args}
	if by.size < NEON.Bytes {
		s.Temps = 1
	}
	s.Emit = func(o vector.Operands) {
		from := o.Uses[0]
		for size := n.Width.Bytes() / 2; size >= n.Size; size /= 2 {
			m.op(keepEvenLanes(size), o.Temps[0], from, from)
			from = o.Temps[0]
		}
		if by.size < 4 {
			m.emit(Instruction{Opcode: lowWordOut, D: scratch, N: from.Index})
			from.Index = scratch
		}
		base, offset := m.element(n)
		m.store(by, from.Index, base, offset)
	}
	return s
}

func (m *machine) storeFirst(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		base, offset := m.element(n)
		m.store(sizedMoves[n.Index*n.Size], o.Uses[0].Index, base, offset)
	}}
}

func (m *machine) splat(n *ir.Node) vector.Selection {
	return vector.Selection{Emit: func(o vector.Operands) {
		base, offset := m.element(n)
		if offset != 0 {
			m.add(scratch, base, offset)
			base = scratch
		}
		m.emit(Instruction{Opcode: loadRepeated(n.Size), D: o.Def.Index, N: base})
	}}
}

func (m *machine) tableBytes(n *ir.Node) vector.Selection {
	load, lookUp := tableOpcodes(len(n.Table) / NEON.Bytes)
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		if m.loadedTable != n.Table {
			m.add(scratch, poolBase, m.constant(n.Table))
			m.emit(Instruction{Opcode: load, N: scratch})
			m.loadedTable = n.Table
		}
		m.emit(Instruction{Opcode: lookUp, D: o.Def.Index, M: o.Uses[0].Index})
	}}
}

// gather loads a lane at a time.
func (m *machine) gather(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, EarlyClobber: true, Emit: func(o vector.Operands) {
		if m.convention == vector.Native {
			m.add(scratch2, poolBase, m.constant(n.Table))
		} else {
			m.emit(Instruction{Opcode: symbolAddress, D: scratch2, Name: n.Table.Name()})
		}
		for lane := range NEON.Lanes(n.Width) {
			m.emit(Instruction{Opcode: laneOut.of(n.Width), D: scratch, N: o.Uses[0].Index, Number: lane})
			m.emit(Instruction{Opcode: addShifted, D: scratch, N: scratch2, M: scratch, Number: bits.TrailingZeros(uint(n.Width.Bytes()))})
			m.emit(Instruction{Opcode: loadLane.of(n.Width), D: o.Def.Index, N: scratch, Number: lane})
		}
	}}
}

func (m *machine) loadRecord(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		i, held := m.records.Find(n.Args[0], n.Index, records)
		r := firstRecord + i
		if !held {
			// An offset fits in the low word of its lane.
			m.emit(Instruction{Opcode: laneOut.of(ir.W32), D: r, N: o.Uses[0].Index, Number: n.Index * n.Width.Bytes() / 4})
			m.emit(Instruction{Opcode: addRegister, D: r, N: r, M: poolBase})
		}
		m.load(sizedMoves[NEON.Bytes], o.Def.Index, r, m.constant(n.Table))
	}}
}
