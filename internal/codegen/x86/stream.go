package x86

import (
	"github.com/mmcloughlin/avo/operand"

	"github.com/devmath-go/devmath/internal/codegen/vector"
)

func (m *machine) Prefetch(a vector.Address) { m.emit("PREFETCHT0", address(a)) }

// JumpIfStreaming tests the sign of the argument count, as no register is free to hold it.
func (m *machine) JumpIfStreaming(label string) {
	m.emit("CMPQ", m.count(), operand.I32(0))
	m.emit("JL", operand.LabelRef(label))
}

func (m *machine) Stream(stores func()) {
	m.streaming = true
	stores()
	m.streaming = false
}
