package arm64

import (
	"bytes"
	"fmt"
	"math/bits"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// The general-purpose registers after those of the vector.Scalars.
const (
	poolBase = "R12"
	scratch  = "R13"
	scratch2 = "R14"
	tested   = "R15" // not zero if the last Test found a true lane
)

// firstTable is the first of four vectors that are not allocated: TBL needs them in a row.
const firstTable = 28

type machine struct {
	kernel      *ir.Kernel
	code, aside bytes.Buffer
	pool        vector.Pool
	// loadedTable is what the table registers hold. A label makes it unknown.
	loadedTable ir.Table
	rows        vector.HeldLanes // as addresses in the pool
}

func scalar(s vector.Scalar) string { return fmt.Sprintf("R%d", s) }

func address(a vector.Address) string { return fmt.Sprintf("%d(%s)", a.Offset, scalar(a.Base)) }

func (m *machine) emit(line string) { m.code.WriteString("\t" + line + "\n") }

func (m *machine) word(name string, w ir.Width, shift int, registers ...vector.Place) {
	word, text := encode(name, w, shift, registers...)
	m.emit(fmt.Sprintf("WORD $%#08x // %s", word, text))
}

func (m *machine) Label(name string) {
	m.code.WriteString(name + ":\n")
	m.loadedTable, m.rows = "", nil
}

func (m *machine) Aside(write func()) {
	before := m.code
	m.code = bytes.Buffer{}
	write()
	m.aside.Write(m.code.Bytes())
	m.code = before
}

func (m *machine) Jump(label string) { m.emit("B " + label) }

func (m *machine) JumpIf(s vector.Scalar, c vector.Comparison, n int, label string) {
	m.emit(fmt.Sprintf("CMP $%d, %s", n, scalar(s)))
	m.emit([]string{vector.Below: "BLT ", vector.AtLeast: "BGE "}[c] + label)
}

func (m *machine) Test(mask vector.Place) {
	m.word("umaxp", ir.W32, 0, vector.Place{Index: firstTable}, mask, mask)
	m.emit(fmt.Sprintf("FMOVD F%d, %s", firstTable, tested))
	m.loadedTable = ""
}

func (m *machine) JumpIfAny(label string) { m.emit("CBNZ " + tested + ", " + label) }

func (m *machine) SetIfAny(s vector.Scalar, n int) {
	m.emit(fmt.Sprintf("MOVD $%d, %s", n, scratch))
	m.emit("CMP $0, " + tested)
	m.emit(fmt.Sprintf("CSEL NE, %s, %s, %[2]s", scratch, scalar(s)))
}

func (m *machine) Return() { m.emit("RET") }

func (m *machine) Set(s vector.Scalar, n int) { m.emit(fmt.Sprintf("MOVD $%d, %s", n, scalar(s))) }

func (m *machine) Offset(dst, src vector.Scalar, n int) {
	m.emit(fmt.Sprintf("ADD $%d, %s, %s", n, scalar(src), scalar(dst)))
}

func (m *machine) Load(dst vector.Scalar, from vector.Address) {
	m.emit("MOVD " + address(from) + ", " + scalar(dst))
}

func (m *machine) Store(to vector.Address, src vector.Scalar) {
	m.emit("MOVD " + scalar(src) + ", " + address(to))
}

// sizedMoves move the low bytes of a general-purpose register, or from 4 bytes on, of a vector.
var sizedMoves = map[int]string{1: "MOVB", 2: "MOVH", 4: "FMOVS", 8: "FMOVD", 16: "FMOVQ"}

func (m *machine) CopyElement(size int, to, from vector.Address) {
	via := scratch2
	if size >= 4 {
		via = "F0"
	}
	element := func(a vector.Address) string {
		m.emit(fmt.Sprintf("ADD %s<<%d, %s, %s", scalar(vector.Index), bits.Len(uint(size))-1, scalar(a.Base), scratch))
		return fmt.Sprintf("%d(%s)", a.Offset, scratch)
	}
	m.emit(sizedMoves[size] + " " + element(from) + ", " + via)
	m.emit(sizedMoves[size] + " " + via + ", " + element(to))
}

func (m *machine) Move(dst, src vector.Place) {
	if dst.Where == vector.InRegister && src.Where == vector.InRegister {
		m.emit(fmt.Sprintf("VMOV V%d.B16, V%d.B16", src.Index, dst.Index))
	} else {
		m.emit("FMOVQ " + m.operand(src) + ", " + m.operand(dst))
	}
}

func (m *machine) operand(p vector.Place) string {
	switch p.Where {
	case vector.InFrame:
		return address(vector.Address{Base: vector.Frame, Offset: p.Index})
	case vector.InPool:
		lanes := p.Constant.Table
		if p.Constant.Op == ir.OpConst {
			lanes = vector.Repeat(ir.NewTable(p.Constant.Width, p.Constant.Imm), 16)
		}
		return fmt.Sprintf("%d(%s)", m.pool.Offset(lanes, 16), poolBase)
	}
	return fmt.Sprintf("F%d", p.Index)
}
