// Package arm64 picks the NEON instructions of a kernel. It gives them as a
// list, which the generator prints for the Go assembler and [Encode] turns into bytes.
package arm64

import (
	"encoding/binary"
	"fmt"
)

// An Instruction is an opcode with the fields that it has. D is the register that it writes, or stores;
// N and M are those that it reads. The opcode says which of them are vectors.
type Instruction struct {
	*Opcode
	D, N, M int
	Number  int    // an immediate, an offset in bytes, a shift or a lane
	Name    string // a label, a symbol or an argument
}

// An Opcode is an instruction with none of its fields filled in.
type Opcode struct {
	// text has $D, $N, $M, $I and $S for the fields of an Instruction. It is in Go's syntax if it starts
	// with a capital, and otherwise in Arm's: Go's assembler lacks most vector arithmetic.
	text string
	word uint32
	// field returns the bits that encode the Number, or the distance in bytes to the Name.
	field func(int) uint32
}

// encode returns the instruction's word, given the distance to what it names.
func (in Instruction) encode(distance int) uint32 {
	word := in.word | uint32(in.D) | uint32(in.N)<<5 | uint32(in.M)<<16
	if in.field != nil {
		word |= in.field(in.Number + distance)
	}
	return word
}

// Encode returns the machine code of a function that follows the [vector.Native]
// convention. The constant pool must start so many bytes before it.
func Encode(f Function, poolBefore int) ([]byte, error) {
	addressOf, size := map[string]int{}, 0
	for _, in := range f.Code {
		if in.Opcode == mark {
			addressOf[in.Name] = size
		} else {
			size += 4
		}
	}
	// That is how far a conditional branch reaches, and the instruction that finds the pool.
	if poolBefore+size >= 1<<20 {
		return nil, fmt.Errorf("%s takes more than 1 MiB", f.Name)
	}
	code := make([]byte, 0, size)
	for _, in := range f.Code {
		distance := 0
		switch {
		case in.Opcode == mark:
			continue
		case in.Opcode == poolAddress:
			distance = -poolBefore - len(code)
		case in.Name != "":
			distance = addressOf[in.Name] - len(code)
		}
		code = binary.LittleEndian.AppendUint32(code, in.encode(distance))
	}
	return code, nil
}
