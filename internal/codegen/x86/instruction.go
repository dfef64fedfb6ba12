// Package x86 picks the AVX-512 and AVX2 instructions of a kernel. It gives them
// as a list, which the generator prints for the Go assembler and [Encode] turns into bytes.
package x86

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/num"
)

// An Instruction is written as for the Go assembler: the result is the last operand.
type Instruction struct {
	Mnemonic Mnemonic
	Operands []Operand

	// Only AVX-512 has these.
	Broadcast bool         // the operand in memory is one lane, which serves for all
	Zeroing   bool         // lanes outside the write mask become zero
	Rounding  num.Rounding // if not to nearest
}

// A Mnemonic is the name of an instruction, or [Mark].
type Mnemonic string

// Mark is no instruction: it puts the [Label] that is its operand at the next one.
const Mark Mnemonic = "LABEL"

// An Operand is a [Register], [Memory], [Byte], [Immediate], [Label], [Argument] or [Symbol].
type Operand interface {
	fmt.Stringer
	operand()
}

// A Register is one of a class. The zero Register is none.
type Register struct {
	Class  Class
	Number int
}

// A Class is a set of registers.
type Class uint8

// The classes.
const (
	General Class = iota + 1
	Mask
	XMM
	YMM
	ZMM
)

// Bytes returns the size of a vector register, and zero for any other.
func (c Class) Bytes() int {
	if c < XMM {
		return 0
	}
	return 16 << (c - XMM)
}

// Memory is the address Base + Index·Scale + Offset. The index is optional.
type Memory struct {
	Base, Index   Register
	Scale, Offset int
}

type (
	// A Byte is a shift count or a field of control bits.
	Byte uint8
	// An Immediate is a number, whose sign is extended.
	Immediate int32
	// A Label is a place in the same function.
	Label string
)

// An Argument is a named place among the arguments and results of a Go function.
type Argument struct {
	Name   string
	Offset int
}

// A Symbol is a name that the linker resolves.
type Symbol struct {
	Name  string
	Local bool // to its file, as a constant pool is; others belong to the package
}

func (Register) operand()  {}
func (Memory) operand()    {}
func (Byte) operand()      {}
func (Immediate) operand() {}
func (Label) operand()     {}
func (Argument) operand()  {}
func (Symbol) operand()    {}

func (r Register) String() string {
	if r.Class == General && r.Number < 8 {
		return [...]string{"AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI"}[r.Number]
	}
	return fmt.Sprint([...]string{General: "R", Mask: "K", XMM: "X", YMM: "Y", ZMM: "Z"}[r.Class], r.Number)
}

func (m Memory) String() string {
	if m.Index == (Register{}) {
		return fmt.Sprintf("%d(%v)", m.Offset, m.Base)
	}
	return fmt.Sprintf("%d(%v)(%v*%d)", m.Offset, m.Base, m.Index, m.Scale)
}

func (b Byte) String() string      { return fmt.Sprintf("$%#x", uint8(b)) }
func (i Immediate) String() string { return fmt.Sprintf("$%d", int32(i)) }
func (l Label) String() string     { return string(l) }
func (a Argument) String() string  { return fmt.Sprintf("%s+%d(FP)", a.Name, a.Offset) }
func (s Symbol) String() string    { return s.Name + "(SB)" }

// Suffixes returns what follows the mnemonic, each after a dot.
func (in Instruction) Suffixes() (suffixes []string) {
	if in.Broadcast {
		suffixes = append(suffixes, "BCST")
	}
	if in.Rounding != num.ToNearestEven {
		suffixes = append(suffixes, [...]string{num.ToZero: "RZ_SAE", num.ToNegativeInf: "RD_SAE", num.ToPositiveInf: "RU_SAE"}[in.Rounding])
	}
	if in.Zeroing {
		suffixes = append(suffixes, "Z")
	}
	return suffixes
}

func (in Instruction) String() string {
	if in.Mnemonic == Mark {
		return in.Operands[0].String() + ":"
	}
	operands := make([]string, len(in.Operands))
	for i, o := range in.Operands {
		operands[i] = o.String()
	}
	return "\t" + strings.Join(append([]string{string(in.Mnemonic)}, in.Suffixes()...), ".") + " " + strings.Join(operands, ", ")
}
