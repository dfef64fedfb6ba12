package x86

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
}

// Compile returns a kernel for [AVX512] or [AVX2]. It adds its constants to the
// pool, which the code names as the local symbol that has the kernel's name.
func Compile(k *ir.Kernel, t *vector.Target, c vector.Convention, pool *vector.Pool) Function {
	base := &machine{target: t, kernel: k, convention: c, pool: pool}
	var m vector.Machine = avx2{base}
	if t == AVX512 {
		m = avx512{base}
	}
	frame := vector.Compile(k, t, m, c)

	body := slices.Concat(base.code, base.outOfLine)
	base.code = nil
	f := Function{Name: k.Name + t.Name, Frame: base.prologue(frame)}
	f.Code = append(base.code, body...)
	ir.Dump(f.Name, "allocate", f)
	return f
}

// prologue loads the registers that the body relies on, and returns [Function.Frame].
func (m *machine) prologue(frame vector.Frame) (bytes int) {
	for i := range m.pointersInRegisters() {
		m.emit("MOVQ", m.argument(i), scalars[vector.Pointer(i)])
	}
	m.emit("MOVQ", m.argument(len(m.kernel.Params)), scalars[vector.Count])
	m.emit("MOVL", scalars[vector.Count], scalars[vector.Count]) // without the sign bit
	m.emit("LEAQ", Symbol{Name: m.kernel.Name, Local: true}, poolBase)

	base := stackPointer
	if m.convention == vector.Native {
		base, bytes = block, vector.ArgumentBytes(m.kernel)
	}
	if frame.Size == 0 {
		return bytes
	}
	m.emit("LEAQ", Memory{Base: base, Offset: bytes + frame.Align - 1}, scalars[vector.FramePointer])
	m.emit("ANDQ", Immediate(-frame.Align), scalars[vector.FramePointer])
	// Aligning takes room before the frame, and its last bank as much after it.
	return bytes + frame.Size + 2*frame.Align - m.target.Bytes
}

// String lists the instructions.
func (f Function) String() string {
	var text strings.Builder
	for _, in := range f.Code {
		text.WriteString(in.String() + "\n")
	}
	return text.String()
}
