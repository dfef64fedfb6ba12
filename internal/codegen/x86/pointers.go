package x86

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// The general-purpose registers. BP is left to profilers.
var (
	// scalars gives each vector.Scalar its register: CX, R12, R13 and R11, and then the pointers DI, SI, DX and R8 to R10.
	scalars = []Register{general(1), general(12), general(13), general(11), general(7), general(6), general(2), general(8), general(9), general(10)}
	// farPointer is not given to a parameter if some must stay among the arguments, but holds those in turn.
	farPointer = scalars[len(scalars)-1]

	scratch      = general(0)
	scratch2     = general(14)
	poolBase     = general(3)
	stackPointer = general(4)
	// block is the address of a native kernel's arguments. Assembly can
	// keep nothing in it, as dynamic linking clobbers it to reach a symbol.
	block = general(15)
)

func general(number int) Register { return Register{General, number} }

// pointersInRegisters returns how many parameters have a register. They are the first.
func (m *machine) pointersInRegisters() int {
	pointers, registers := m.convention.Pointers(m.kernel), len(scalars[vector.FirstPointer:])
	if pointers > registers {
		return registers - 1
	}
	return pointers
}

func (m *machine) inRegister(s vector.Scalar) bool {
	return s < vector.FirstPointer || s < vector.Pointer(m.pointersInRegisters())
}

// argument returns the place of a word of the arguments.
func (m *machine) argument(word int) Operand {
	switch {
	case m.convention == vector.Native:
		return Memory{Base: block, Offset: 8 * word}
	case word == len(m.kernel.Params):
		return Argument{"count", 8 * word}
	}
	return Argument{m.kernel.Params[word].Name, 8 * word}
}

// read returns a register that holds s.
func (m *machine) read(s vector.Scalar) Register {
	if m.inRegister(s) {
		return scalars[s]
	}
	if m.loadedPointer != s {
		m.emit("MOVQ", m.argument(int(s-vector.FirstPointer)), farPointer)
		m.loadedPointer = s
	}
	return farPointer
}

// write lists an instruction whose result goes to s.
func (m *machine) write(name Mnemonic, source Operand, s vector.Scalar) {
	if m.inRegister(s) {
		m.emit(name, source, scalars[s])
		return
	}
	m.emit(name, source, farPointer)
	m.emit("MOVQ", farPointer, m.argument(int(s-vector.FirstPointer)))
	m.loadedPointer = s
}

func (m *machine) address(a vector.Address) Memory {
	return Memory{Base: m.read(a.Base), Offset: a.Offset}
}

// element returns the address of a load or store.
func (m *machine) element(n *ir.Node) Operand {
	if n.Param >= m.convention.Pointers(m.kernel) {
		return m.argument(n.Param)
	}
	return m.address(vector.AddressOf(m.kernel, n, m.lag))
}

func (m *machine) Set(s vector.Scalar, n int) { m.write("MOVQ", Immediate(n), s) }

func (m *machine) Offset(dst, src vector.Scalar, n int) {
	switch {
	case dst != src:
		m.write("LEAQ", m.address(vector.Address{Base: src, Offset: n}), dst)
	case m.inRegister(dst):
		m.emit("ADDQ", Immediate(n), scalars[dst])
	default:
		m.AddToArgument(int(dst-vector.FirstPointer), n)
	}
}

func (m *machine) AddToArgument(word, n int) {
	m.emit("ADDQ", Immediate(n), m.argument(word))
	m.loadedPointer = 0
}

func (m *machine) Load(dst vector.Scalar, from vector.Address) { m.write("MOVQ", m.address(from), dst) }

func (m *machine) Store(to vector.Address, src vector.Scalar) {
	m.emit("MOVQ", m.read(src), m.address(to))
}

func (m *machine) CopyElement(size int, to, from vector.Address) {
	index, piece := scalars[vector.Index], min(size, 8)
	if size > piece {
		m.emit("IMUL3Q", Immediate(size/piece), index, scratch2)
		index = scratch2
	}
	move := Mnemonic("MOV" + sizeLetter("BWLQ", piece))
	for offset := 0; offset < size; offset += piece {
		m.emit(move, Memory{m.read(from.Base), index, piece, from.Offset + offset}, scratch)
		m.emit(move, scratch, Memory{m.read(to.Base), index, piece, to.Offset + offset})
	}
}

func (m *machine) SetLeast(dst, src vector.Scalar, n int) {
	m.emit("MOVL", Immediate(n), scalars[dst])
	m.emit("CMPQ", scalars[src], Immediate(n))
	m.emit("CMOVQLT", scalars[src], scalars[dst])
}

func (m *machine) AddTimes(dst, src vector.Scalar, n int) {
	index := scalars[src]
	if n != 4 && n != 8 {
		m.emit("IMUL3Q", Immediate(n), index, scratch)
		index, n, m.offsets = scratch, 1, nil
	}
	m.write("LEAQ", Memory{Base: m.read(dst), Index: index, Scale: n}, dst)
}

func (m *machine) SaveArguments() {
	for i := range m.pointersInRegisters() {
		m.emit("MOVQ", scalars[vector.Pointer(i)], m.argument(i))
	}
	m.emit("MOVQ", scalars[vector.Count], m.argument(len(m.kernel.Params)))
}
