package x86

import (
	"encoding/binary"
	"slices"
)

// A piece is instructions that have been encoded, and the jump that follows them, if any.
type piece struct {
	code []byte
	// poolRef is the position in code of an offset that leads to the pool, or zero.
	poolRef int

	jump Mnemonic
	to   Label
	long bool // whether the jump has an offset of four bytes, not one
}

func (p *piece) size() int {
	switch {
	case p.jump == "":
		return len(p.code)
	case !p.long:
		return len(p.code) + 2
	case p.jump == "JMP":
		return len(p.code) + 5
	}
	return len(p.code) + 6
}

// Encode returns the machine code of a function that follows the [vector.Native]
// convention. The constant pool must start so many bytes before it.
func Encode(f Function, poolBefore int) []byte {
	pieces, pieceAt := encodePieces(f.Code)
	starts := relax(pieces, pieceAt)
	code := make([]byte, 0, starts[len(pieces)])
	for i, p := range pieces {
		code = append(code, p.code...)
		if at := starts[i] + p.poolRef; p.poolRef > 0 {
			binary.LittleEndian.PutUint32(code[at:], uint32(-poolBefore-(at+4)))
		}
		distance := starts[pieceAt[p.to]] - starts[i+1]
		switch {
		case p.jump == "":
		case p.jump == "JMP" && p.long:
			code = binary.LittleEndian.AppendUint32(append(code, 0xE9), uint32(distance))
		case p.jump == "JMP":
			code = append(code, 0xEB, byte(distance))
		case p.long:
			code = binary.LittleEndian.AppendUint32(append(code, 0x0F, 0x80|conditions[p.jump]), uint32(distance))
		default:
			code = append(code, 0x70|conditions[p.jump], byte(distance))
		}
	}
	return code
}

// encodePieces encodes all but the jumps, and says which piece starts at each label.
func encodePieces(instructions []Instruction) (pieces []piece, pieceAt map[Label]int) {
	pieces, pieceAt = []piece{{}}, map[Label]int{}
	for _, in := range instructions {
		last := &pieces[len(pieces)-1]
		switch {
		case in.Mnemonic == Mark:
			pieceAt[in.Operands[0].(Label)], pieces = len(pieces), append(pieces, piece{})
		case slices.ContainsFunc(in.Operands, is[Label]):
			last.jump, last.to = in.Mnemonic, in.Operands[0].(Label)
			pieces = append(pieces, piece{})
		default:
			last.code = appendInstruction(last.code, in)
			if slices.ContainsFunc(in.Operands, is[Symbol]) {
				last.poolRef = len(last.code) - 4
			}
		}
	}
	return pieces, pieceAt
}

// relax lengthens the jumps that do not reach, which may put others out of
// reach in turn. It returns where each piece then starts, and where the last ends.
func relax(pieces []piece, pieceAt map[Label]int) []int {
	starts := make([]int, len(pieces)+1)
	for changed := true; changed; {
		changed = false
		for i := range pieces {
			starts[i+1] = starts[i] + pieces[i].size()
		}
		for i := range pieces {
			if p := &pieces[i]; p.jump != "" && !p.long && !fitsByte(starts[pieceAt[p.to]]-starts[i+1]) {
				p.long, changed = true, true
			}
		}
	}
	return starts
}
