package arm64

import (
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Function is a compiled kernel.
type Function struct {
	Name string
	Code []Instruction
	// Frame is the bytes that it needs: on the stack, or else in its block, with the arguments.
	Frame int
	// Pool is its constants, which the code names as the local symbol that has the kernel's name.
	Pool ir.Table
}

// Compile returns a kernel for NEON.
func Compile(k *ir.Kernel, c vector.Convention) Function {
	m := &machine{kernel: k, convention: c}
	frame := vector.Compile(k, NEON, m, c)

	body := slices.Concat(m.code, m.outOfLine)
	m.code = nil
	f := Function{Name: k.Name + NEON.Name, Frame: m.prologue(frame), Pool: m.pool.Data()}
	f.Code = append(m.code, body...)
	ir.Dump(f.Name, "allocate", f)
	return f
}

// prologue loads the registers that the body relies on, and returns [Function.Frame].
func (m *machine) prologue(frame vector.Frame) (bytes int) {
	for i := range m.pointersInRegisters() {
		m.loadArgument(i, int(vector.Pointer(i)))
	}
	m.loadArgument(len(m.kernel.Params), int(vector.Count))
	switch {
	case m.convention == vector.Native:
		bytes = (vector.ArgumentBytes(m.kernel) + frame.Align - 1) &^ (frame.Align - 1)
		m.add(int(vector.FramePointer), block, bytes)
	case frame.Size > 0:
		bytes = 16 // the return address, and padding that keeps the frame aligned
		m.emit(Instruction{Opcode: stackAddress, D: int(vector.FramePointer), Number: bytes})
	}
	if m.pool.Data() != "" {
		m.emit(Instruction{Opcode: poolAddress, D: poolBase, Name: m.kernel.Name})
	}
	return bytes + frame.Size
}

// String lists the instructions, for the Go assembler.
func (f Function) String() string {
	var text strings.Builder
	for _, in := range f.Code {
		text.WriteString(in.String() + "\n")
	}
	return text.String()
}
