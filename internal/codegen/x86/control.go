package x86

import "github.com/devmath-go/devmath/internal/codegen/vector"

func (m *machine) Label(name string) {
	m.offsets, m.loadedPointer = nil, 0
	m.emit(Mark, Label(name))
}

func (m *machine) OutOfLine(write func()) {
	inLine := m.code
	m.code = nil
	write()
	m.outOfLine, m.code = append(m.outOfLine, m.code...), inLine
	m.offsets, m.loadedPointer = nil, 0
}

func (m *machine) Jump(label string) { m.emit("JMP", Label(label)) }

func (m *machine) JumpIf(s vector.Scalar, c vector.Comparison, n int, label string) {
	jumps := [...]Mnemonic{vector.Below: "JL", vector.AtLeast: "JGE"}
	// The flags of an addition serve for a comparison with 0, and with other jumps for one with 1.
	switch {
	case n < 0 || n > 1 || !m.justAddedTo(s):
		m.emit("CMPQ", scalars[s], Immediate(n))
	case n == 1:
		jumps = [...]Mnemonic{vector.Below: "JLE", vector.AtLeast: "JGT"}
	}
	m.emit(jumps[c], Label(label))
}

// justAddedTo reports whether the flags already compare s with zero.
func (m *machine) justAddedTo(s vector.Scalar) bool {
	return len(m.code) > 0 && m.last().Mnemonic == "ADDQ" && m.last().Operands[1] == scalars[s]
}

func (m *machine) JumpIfAny(label string) { m.emit("JNE", Label(label)) }

func (m *machine) SetIfAny(s vector.Scalar, n int) {
	m.offsets = nil // as scratch may have held one
	m.emit("MOVL", Immediate(n), scratch)
	m.emit("CMOVQNE", scratch, scalars[s])
}

func (m *machine) Return() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

// HandOver makes a tail call, which first gives up any frame.
func (m *machine) HandOver() { m.emit("RET", Symbol{Name: m.otherPart}) }

func (m *machine) SetBank(from vector.Address, bits int) {
	m.emit("LEAQ", m.address(from), scratch)
	m.emit("XORQ", scalars[vector.FramePointer], scratch)
	m.emit("ANDL", Immediate(bits), scratch)
	m.emit("XORQ", scratch, scalars[vector.FramePointer])
}

func (m *machine) Lag(elements int) { m.lag = elements }

func (m *machine) Prefetch(a vector.Address) { m.emit("PREFETCHT0", m.address(a)) }

// JumpIfStreaming tests the sign of the count among the arguments, as no register is free to hold it.
func (m *machine) JumpIfStreaming(label string) {
	m.emit("CMPQ", m.argument(len(m.kernel.Params)), Immediate(0))
	m.emit("JL", Label(label))
}

func (m *machine) Stream(outputs []bool, write func()) {
	m.streaming = outputs
	write()
	m.streaming = nil
}
