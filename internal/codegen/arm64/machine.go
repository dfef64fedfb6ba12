package arm64

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// firstTable is the first of four vector registers that are not allocated, as a look-up needs its table in consecutive ones.
const firstTable = 28

type machine struct {
	kernel          *ir.Kernel
	convention      vector.Convention
	pool            vector.Pool
	code, outOfLine []Instruction

	// What registers hold for the moment. A label makes it unknown.
	loadedTable ir.Table         // in the table registers
	records     vector.LaneCache // as addresses in the pool
}

func (m *machine) emit(in Instruction) { m.code = append(m.code, in) }

// op lists an instruction on vector registers, the result first.
func (m *machine) op(o *Opcode, result vector.Place, sources ...vector.Place) {
	in := Instruction{Opcode: o, D: result.Index, N: sources[0].Index}
	if len(sources) > 1 {
		in.M = sources[1].Index
	}
	m.emit(in)
}

func (m *machine) Label(name string) {
	m.emit(Instruction{Opcode: mark, Name: name})
	m.loadedTable, m.records = "", nil
}

func (m *machine) OutOfLine(write func()) {
	inLine := m.code
	m.code = nil
	write()
	m.outOfLine, m.code = append(m.outOfLine, m.code...), inLine
	m.loadedTable, m.records = "", nil
}

func (m *machine) Jump(label string) { m.emit(Instruction{Opcode: branch, Name: label}) }

func (m *machine) JumpIf(s vector.Scalar, c vector.Comparison, n int, label string) {
	jumps := [...]*Opcode{vector.Below: branchIfLess, vector.AtLeast: branchIfAtLeast}
	m.emit(Instruction{Opcode: compare, N: int(s), Number: n})
	m.emit(Instruction{Opcode: jumps[c], Name: label})
}

// Test takes the maxima of neighbouring words, which leaves all that matters in 64 bits.
func (m *machine) Test(mask vector.Place) {
	m.op(umaxp, vector.Place{Index: firstTable}, mask, mask)
	m.emit(Instruction{Opcode: lowDoubleOut, D: tested, N: firstTable})
	m.loadedTable = ""
}

func (m *machine) JumpIfAny(label string) {
	m.emit(Instruction{Opcode: branchIfNotZero, D: tested, Name: label})
}

func (m *machine) SetIfAny(s vector.Scalar, n int) {
	m.emit(Instruction{Opcode: moveNumber, D: scratch, Number: n})
	m.emit(Instruction{Opcode: compare, N: tested})
	m.emit(Instruction{Opcode: selectIfUnequal, D: int(s), N: scratch, M: int(s)})
}

func (m *machine) Return() { m.emit(Instruction{Opcode: ret}) }

func (m *machine) Move(dst, src vector.Place) {
	whole := sizedMoves[NEON.Bytes]
	switch {
	case dst.Where == vector.InFrame:
		m.store(whole, src.Index, int(vector.FramePointer), dst.Index)
	case src.Where == vector.InFrame:
		m.load(whole, dst.Index, int(vector.FramePointer), src.Index)
	case src.Where == vector.InPool:
		m.load(whole, dst.Index, poolBase, m.constant(vector.Contents(src.Constant, NEON.Bytes)))
	default:
		m.op(moveVector, dst, src, src)
	}
}

// constant returns the offset of data in the pool.
func (m *machine) constant(data ir.Table) int { return m.pool.Offset(data, NEON.Bytes) }
