package x86

import (
	"slices"
	"strings"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// scalars gives each vector.Scalar its register. BP is left to profilers,
// and R15 is clobbered by dynamic linking wherever a symbol's address is taken.
var scalars = []reg.GPPhysical{reg.RCX, reg.R12, reg.R13, reg.R11, reg.RDI, reg.RSI, reg.RDX, reg.R8, reg.R9, reg.R10}

var (
	poolBase = reg.RBX
	scratch  = reg.RAX
	scratch2 = reg.R14
)

// poolCell is the alignment of tables: a cache line.
const poolCell = 64

// machine is what AVX-512 and AVX2 have in common.
type machine struct {
	target    *vector.Target
	kernel    *ir.Kernel
	pool      *vector.Pool
	function  *avo.Function
	aside     []avo.Node
	lag       int
	streaming bool
}

// emit adds an instruction, such as "VADDPS.BCST", with its operands in Go's order.
func (m *machine) emit(name string, operands ...operand.Op) {
	opcode, suffixes, _ := strings.Cut(name, ".")
	m.function.AddInstruction(&avo.Instruction{
		Opcode:     opcode,
		Suffixes:   strings.FieldsFunc(suffixes, func(r rune) bool { return r == '.' }),
		Operands:   operands,
		IsTerminal: opcode == "RET",
	})
}

// enter puts the prologue before the code written so far, and what was set aside after it.
func (m *machine) enter(frame vector.Layout, constants operand.Mem) {
	body := m.function.Nodes
	m.function.Nodes = nil
	for i, p := range m.kernel.Params {
		m.emit("MOVQ", operand.NewParamAddr(p.Name, 8*i), scalars[vector.Pointer+vector.Scalar(i)])
	}
	m.emit("MOVQ", m.count(), scalars[vector.Count])
	m.emit("MOVL", scalars[vector.Count], scalars[vector.Count]) // without the sign bit
	m.emit("LEAQ", constants, poolBase)
	if frame.Size > 0 {
		// Aligning takes room before the frame, and its last bank as much after it.
		m.function.AllocLocal(frame.Size + 2*frame.Align - m.target.Bytes)
		m.emit("LEAQ", operand.NewStackAddr(frame.Align-1), scalars[vector.Frame])
		m.emit("ANDQ", operand.I32(-frame.Align), scalars[vector.Frame])
	}
	m.function.Nodes = slices.Concat(m.function.Nodes, body, m.aside)
}

func (m *machine) count() operand.Mem { return operand.NewParamAddr("count", 8*len(m.kernel.Params)) }

func (m *machine) Aside(write func()) {
	before := m.function.Nodes
	m.function.Nodes = nil
	write()
	m.aside, m.function.Nodes = append(m.aside, m.function.Nodes...), before
}

func (m *machine) SetBank(from vector.Address, bits int) {
	m.emit("LEAQ", address(from), scratch)
	m.emit("XORQ", scalars[vector.Frame], scratch)
	m.emit("ANDL", operand.I32(bits), scratch)
	m.emit("XORQ", scratch, scalars[vector.Frame])
}

func (m *machine) Lag(elements int) { m.lag = elements }

func (m *machine) Label(name string) { m.function.AddLabel(avo.Label(name)) }

func (m *machine) Jump(label string) { m.emit("JMP", operand.LabelRef(label)) }

func (m *machine) JumpIf(s vector.Scalar, c vector.Comparison, n int, label string) {
	jumps := []string{vector.Below: "JL", vector.AtLeast: "JGE"}
	switch {
	case n < 0 || n > 1 || !m.justAddedTo(s):
		m.emit("CMPQ", scalars[s], operand.I32(n))
	case n == 1:
		jumps = []string{vector.Below: "JLE", vector.AtLeast: "JGT"}
	}
	m.emit(jumps[c], operand.LabelRef(label))
}

// justAddedTo reports whether the flags already compare s with zero.
func (m *machine) justAddedTo(s vector.Scalar) bool {
	last, ok := m.function.Nodes[len(m.function.Nodes)-1].(*avo.Instruction)
	return ok && last.Opcode == "ADDQ" && last.Operands[1] == scalars[s]
}

func (m *machine) JumpIfAny(label string) { m.emit("JNE", operand.LabelRef(label)) }

func (m *machine) SetIfAny(s vector.Scalar, n int) {
	m.emit("MOVL", operand.I32(n), scratch)
	m.emit("CMOVQNE", scratch, scalars[s])
}

func (m *machine) Return() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

func (m *machine) Set(s vector.Scalar, n int) { m.emit("MOVQ", operand.I32(n), scalars[s]) }

func (m *machine) Offset(dst, src vector.Scalar, n int) {
	if dst == src {
		m.emit("ADDQ", operand.I32(n), scalars[dst])
	} else {
		m.emit("LEAQ", address(vector.Address{Base: src, Offset: n}), scalars[dst])
	}
}

func (m *machine) Load(dst vector.Scalar, from vector.Address) {
	m.emit("MOVQ", address(from), scalars[dst])
}

func (m *machine) Store(to vector.Address, src vector.Scalar) {
	m.emit("MOVQ", scalars[src], address(to))
}

func (m *machine) CopyElement(size int, to, from vector.Address) {
	index, chunk := reg.Register(scalars[vector.Index]), min(size, 8)
	if size > chunk {
		m.emit("IMUL3Q", operand.I32(size/chunk), index, scratch2)
		index = scratch2
	}
	move := map[int]string{1: "MOVB", 2: "MOVW", 4: "MOVL", 8: "MOVQ"}[chunk]
	for offset := 0; offset < size; offset += chunk {
		m.emit(move, address(from).Offset(offset).Idx(index, uint8(chunk)), scratch)
		m.emit(move, scratch, address(to).Offset(offset).Idx(index, uint8(chunk)))
	}
}

func (m *machine) Move(dst, src vector.Place) {
	name := "VMOVUPS"
	switch {
	case src.Mask:
		name = "KMOVW"
	case broadcast(src):
		name = "VBROADCAST" + ir.ByWidth(src.Constant.Width, "SS", "SD")
	}
	m.emit(name, m.operand(src), m.operand(dst))
}

func address(a vector.Address) operand.Mem { return operand.Mem{Base: scalars[a.Base], Disp: a.Offset} }

// element returns the address of a load or store.
func (m *machine) element(n *ir.Node) operand.Mem {
	return address(vector.AddressOf(m.kernel, n, m.lag))
}

// broadcast reports whether p is a constant that is stored once for all lanes.
func broadcast(p vector.Place) bool { return p.Where == vector.InPool && p.Constant.Op == ir.OpConst }

func (m *machine) operand(p vector.Place) operand.Op {
	switch {
	case p.Where == vector.InFrame:
		return address(vector.Address{Base: vector.Frame, Offset: p.Index})
	case broadcast(p):
		return operand.Mem{Base: poolBase, Disp: m.pool.Offset(ir.NewTable(p.Constant.Width, p.Constant.Imm), poolCell)}
	case p.Where == vector.InPool:
		return operand.Mem{Base: poolBase, Disp: m.pool.Offset(p.Constant.Table, poolCell)}
	case p.Mask:
		return reg.Opmask.Lookup(reg.Index(1+p.Index), reg.S64) // K0 cannot mask a write
	}
	return sized(p, m.target.Bytes)
}

// sized returns the low bytes of a vector register.
func sized(p vector.Place, bytes int) reg.Register {
	return reg.Vector.Lookup(reg.Index(p.Index), map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes])
}

// op emits a vector instruction, with its operands in Go's order after any immediates.
func (m *machine) op(name string, immediates []int, places ...vector.Place) {
	var operands []operand.Op
	for _, imm := range immediates {
		operands = append(operands, operand.U8(imm))
	}
	for _, p := range places {
		if broadcast(p) && m.target.Masks == 0 { // only AVX-512 can broadcast on the way
			c := p.Constant
			p.Constant = vector.Constant(c, vector.Repeat(ir.NewTable(c.Width, c.Imm), m.target.Bytes))
		}
		if operands = append(operands, m.operand(p)); broadcast(p) {
			opcode, suffix, _ := strings.Cut(name, ".")
			name = opcode + ".BCST." + suffix
		}
	}
	m.emit(name, operands...)
}

// tableAddress loads the address of a table that is gathered from.
func (m *machine) tableAddress(n *ir.Node, index vector.Place) operand.Mem {
	m.emit("LEAQ", operand.NewDataAddr(operand.Symbol{Name: "·" + n.Table.Name()}, 0), scratch)
	return operand.Mem{Base: scratch, Index: sized(index, m.target.Bytes), Scale: uint8(n.Width.Bytes())}
}
