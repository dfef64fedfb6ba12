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
	m := &machine{target: t, kernel: k, convention: c, pool: pool}
	return m.function(k.Name+t.Name, vector.Compile(k, t, m.forTarget(), c))
}

// CompileNative is [Compile] for [vector.Native]: see [vector.CompileNative].
func CompileNative(k *ir.Kernel, t *vector.Target, pool *vector.Pool) Function {
	m := &machine{target: t, kernel: k, convention: vector.Native, pool: pool}
	return m.function(k.Name+t.Name, vector.CompileNative(k, t, m.forTarget()))
}

// CompileInParts is [Compile] for [vector.Assembly]. A kernel that needs a frame, but can have an entry without one, is that entry and its long part.
func CompileInParts(k *ir.Kernel, t *vector.Target, pool *vector.Pool) []Function {
	name := k.Name + t.Name
	longName := name + "Long<>" // which is local to its file
	entry := &machine{target: t, kernel: k, convention: vector.Assembly, pool: pool, otherPart: longName}
	if !vector.CompileEntry(k, t, entry.forTarget()) {
		return []Function{Compile(k, t, vector.Assembly, pool)}
	}
	long := &machine{target: t, kernel: k, convention: vector.Assembly, pool: pool, otherPart: name}
	// To grow the stack, the runtime must know which arguments are pointers. Only the entry has a declaration that says so.
	const argumentPointerMaps = 0 // as in funcdata.h
	long.emit("FUNCDATA", Immediate(argumentPointerMaps), Symbol{Name: name + "·args_stackmap"})
	frame := vector.CompileLong(k, t, long.forTarget())
	if frame.Size == 0 {
		return []Function{Compile(k, t, vector.Assembly, pool)}
	}
	parts := []Function{entry.function(name, vector.Frame{}), long.function(longName, frame)}
	// With less, the assembler omits the check of the stack, and the linker takes the two jumps for endless recursion.
	const leastCheckedFrame = 128
	parts[1].Frame = max(parts[1].Frame, leastCheckedFrame)
	return parts
}

func (m *machine) forTarget() vector.OverlappingMachine {
	if m.target == AVX512 {
		return avx512{m}
	}
	return avx2{m}
}

// function returns what has been listed, after a prologue.
func (m *machine) function(name string, frame vector.Frame) Function {
	body := slices.Concat(m.code, m.outOfLine)
	m.code = nil
	f := Function{Name: name, Frame: m.prologue(frame)}
	f.Code = append(m.code, body...)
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
