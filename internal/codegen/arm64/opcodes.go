package arm64

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// The facts here are from the encoding tables of Arm's A64 manual. The tests compare every
// instruction in Go's syntax with what the Go assembler makes of it, and disassemble the others.

// at returns the field that holds a number, in units, in so many bits from a position.
func at(position, length, unit int) func(int) uint32 {
	return func(n int) uint32 { return uint32(n/unit) & (1<<length - 1) << position }
}

// On general-purpose registers.
var (
	mark = &Opcode{text: "$S:"} // no instruction: it puts a label at the next one
	ret  = &Opcode{text: "RET", word: 0xD65F03C0}

	branch          = &Opcode{"B $S", 0x14000000, at(0, 26, 4)}
	branchIfLess    = &Opcode{"BLT $S", 0x5400000B, at(5, 19, 4)}
	branchIfAtLeast = &Opcode{"BGE $S", 0x5400000A, at(5, 19, 4)}
	branchIfNotZero = &Opcode{"CBNZ R$D, $S", 0xB5000000, at(5, 19, 4)}
	compare         = &Opcode{"CMP $$I, R$N", 0xF100001F, at(10, 12, 1)}
	selectIfUnequal = &Opcode{text: "CSEL NE, R$N, R$M, R$D", word: 0x9A801000}

	moveNumber  = &Opcode{"MOVZ $$I, R$D", 0xD2800000, at(5, 16, 1)}
	addNumber   = &Opcode{"ADD $$I, R$N, R$D", 0x91000000, at(10, 12, 1)}
	subNumber   = &Opcode{"SUB $$I, R$N, R$D", 0xD1000000, at(10, 12, 1)}
	addPages    = &Opcode{"ADD $$I, R$N, R$D", 0x91400000, at(10, 12, page)}
	addRegister = &Opcode{text: "ADD R$M, R$N, R$D", word: 0x8B000000}
	subPages    = &Opcode{"SUB $$I, R$N, R$D", 0xD1400000, at(10, 12, page)}
	addShifted  = &Opcode{"ADD R$M<<$I, R$N, R$D", 0x8B000000, at(10, 6, 1)}

	prefetch    = &Opcode{"PRFM $I(R$N), PLDL1KEEP", 0xF9800000, at(10, 12, 8)}
	poolAddress = &Opcode{"MOVD $$S<>(SB), R$D", 0x10000000, at(5, 19, 4)} // at run time, ADR

	// Only assembly has these, so they are never encoded.
	symbolAddress = &Opcode{text: "MOVD $·$S(SB), R$D"}
	stackAddress  = &Opcode{text: "ADD $$I, RSP, R$D"}
	loadArgument  = &Opcode{text: "MOVD $S+$I(FP), R$D"}
	storeArgument = &Opcode{text: "MOVD R$D, $S+$I(FP)"}
)

// page is the number of values that the immediate of an addition or the offset of a load can have.
const page = 1 << 12

// A move is a load and a store of one size, whose offset must be a multiple of that.
type move struct {
	size        int
	load, store *Opcode
}

func newMove(size int, name, class string, storeWord, loadBit uint32) move {
	field := at(10, 12, size)
	return move{size,
		&Opcode{name + " $I(R$N), " + class + "$D", storeWord | loadBit, field},
		&Opcode{name + " " + class + "$D, $I(R$N)", storeWord, field}}
}

var (
	moveWord = newMove(8, "MOVD", "R", 0xF9000000, 1<<22)
	// sizedMoves has one for each size: of a general-purpose register, or from 4 bytes on, of a vector.
	sizedMoves = map[int]move{
		1: newMove(1, "MOVB", "R", 0x39000000, 1<<23), 2: newMove(2, "MOVH", "R", 0x79000000, 1<<23),
		4: newMove(4, "FMOVS", "F", 0xBD000000, 1<<22), 8: newMove(8, "FMOVD", "F", 0xFD000000, 1<<22),
		16: newMove(16, "FMOVQ", "F", 0x3D800000, 1<<22),
	}
)

// Between general-purpose registers and vectors.
var (
	lowWordOut   = &Opcode{text: "FMOVS F$N, R$D", word: 0x1E260000}
	lowWordIn    = &Opcode{text: "FMOVS R$N, F$D", word: 0x1E270000}
	lowDoubleOut = &Opcode{text: "FMOVD F$N, R$D", word: 0x9E660000}
	laneOut      = byWidth{{"VMOV V$N.S[$I], R$D", 0x0E043C00, at(19, 2, 1)}, {"VMOV V$N.D[$I], R$D", 0x4E083C00, at(20, 1, 1)}}
	loadLane     = byWidth{
		{"VLD1 (R$N), V$D.S[$I]", 0x0D408000, func(lane int) uint32 { return uint32(lane&1<<12 | lane>>1<<30) }},
		{"VLD1 (R$N), V$D.D[$I]", 0x0D408400, at(30, 1, 1)},
	}
)

// goArrangements names the lanes of a vector in Go's syntax, by the logarithm of their size.
var goArrangements = [...]string{"B16", "H8", "S4", "D2"}

// sized returns an instruction that has the logarithm of its lanes' size at a position.
func sized(text string, word uint32, position, size int) *Opcode {
	log := bits.TrailingZeros(uint(size))
	return &Opcode{text: strings.ReplaceAll(text, "$T", goArrangements[log]), word: word | uint32(log)<<position}
}

// loadRepeated fills a vector with an element of the given size.
func loadRepeated(size int) *Opcode { return sized("VLD1R (R$N), [V$D.$T]", 0x4D40C000, 10, size) }

// keepEvenLanes takes the lanes of the given size at even positions.
func keepEvenLanes(size int) *Opcode {
	return sized("VUZP1 V$M.$T, V$N.$T, V$D.$T", 0x4E001800, 22, size)
}

// tableOpcodes returns the instructions that load so many table registers, and that look up in those.
func tableOpcodes(registers int) (load, lookUp *Opcode) {
	names := make([]string, registers)
	for i := range names {
		names[i] = fmt.Sprintf("V%d.B16", firstTable+i)
	}
	list := "[" + strings.Join(names, ", ") + "]"
	countField := [...]uint32{1: 7, 2: 10, 3: 6, 4: 2} // how LD1 spells its number of registers
	return &Opcode{text: "VLD1 (R$N), " + list, word: 0x4C400000 | countField[registers]<<12 | firstTable},
		&Opcode{text: "VTBL V$M.B16, " + list + ", V$D.B16", word: 0x4E000000 | uint32(registers-1)<<13 | firstTable<<5}
}

// byWidth is an instruction for 32-bit lanes and for 64-bit lanes.
type byWidth [2]*Opcode

func (b byWidth) of(w ir.Width) *Opcode { return ir.ByWidth(w, b[0], b[1]) }

// lanewise returns an instruction with so many sources, from its word for 32-bit lanes. Bit 22 makes them 64.
func lanewise(name string, word uint32, sources int) byWidth {
	return byWidth{arranged(name, word, "4s", "4s", sources), arranged(name, word|1<<22, "2d", "2d", sources)}
}

// arranged returns an instruction in Arm's syntax, with an arrangement of lanes for its result and one for its sources.
func arranged(name string, word uint32, result, source string, sources int) *Opcode {
	text := name + " v$D." + result + ", v$N." + source
	if sources == 2 {
		text += ", v$M." + source
	}
	return &Opcode{text: text, word: word}
}

// bitwise returns an instruction for which lanes make no difference.
func bitwise(name string, word uint32, sources int) byWidth {
	o := arranged(name, word, "16b", "16b", sources)
	return byWidth{o, o}
}

// onWords returns an instruction that has 32-bit lanes at either width.
func onWords(name string, word uint32) byWidth {
	o := arranged(name, word, "4s", "4s", 2)
	return byWidth{o, o}
}

// shift returns a shift by the Number, which is encoded as width+n to the left and as 2·width-n to the right.
func shift(name string, word uint32, left bool) (b byWidth) {
	for i, width := range []int{32, 64} {
		b[i] = &Opcode{lanewise(name, 0, 1)[i].text + ", #$I", word, func(n int) uint32 {
			if left {
				return uint32(width+n) << 16
			}
			return uint32(2*width-n) << 16
		}}
	}
	return b
}

// On vectors. Those that stand for one operation are in select.go.
var (
	moveVector = &Opcode{text: "VMOV V$N.B16, V$D.B16", word: 0x4EA01C00} // an "or" of N and M, which must be the same

	fmla, fmls = lanewise("fmla", 0x4E20CC00, 2), lanewise("fmls", 0x4EA0CC00, 2)
	uzp1, uzp2 = lanewise("uzp1", 0x4E801800, 2), lanewise("uzp2", 0x4E805800, 2)
	zip1, zip2 = lanewise("zip1", 0x4E803800, 2), lanewise("zip2", 0x4E807800, 2)
	tbl        = &Opcode{text: "VTBL V$M.B16, [V$N.B16], V$D.B16", word: 0x4E000000}
	umaxp      = arranged("umaxp", 0x6EA0A400, "4s", "4s", 2)

	// These select bit by bit, and overwrite the mask, the true arm and the false arm.
	bsl, bif, bit = bitwise("bsl", 0x6E601C00, 2), bitwise("bif", 0x6EE01C00, 2), bitwise("bit", 0x6EA01C00, 2)

	// For the first half of a vector and for the second.
	widenFloats  = [2]*Opcode{arranged("fcvtl", 0x0E617800, "2d", "2s", 1), arranged("fcvtl2", 0x4E617800, "2d", "4s", 1)}
	narrowFloats = [2]*Opcode{arranged("fcvtn", 0x0E616800, "2s", "2d", 1), arranged("fcvtn2", 0x4E616800, "4s", "2d", 1)}
	widenInts    = [2]*Opcode{extendSign[4], arranged("sxtl2", 0x4F20A400, "2d", "4s", 1)}
	mulLong      = [2]*Opcode{arranged("umull", 0x2EA0C000, "2d", "2s", 2), arranged("umull2", 0x6EA0C000, "2d", "4s", 2)}

	// By the size of the lanes that they double.
	extendSign = map[int]*Opcode{
		1: arranged("sxtl", 0x0F08A400, "8h", "8b", 1), 2: arranged("sxtl", 0x0F10A400, "4s", "4h", 1), 4: arranged("sxtl", 0x0F20A400, "2d", "2s", 1),
	}
	extendZero = map[int]*Opcode{
		1: arranged("uxtl", 0x2F08A400, "8h", "8b", 1), 2: arranged("uxtl", 0x2F10A400, "4s", "4h", 1), 4: arranged("uxtl", 0x2F20A400, "2d", "2s", 1),
	}

	packWords   = arranged("xtn", 0x0EA12800, "2s", "2d", 1)
	packHalves  = arranged("xtn", 0x0E612800, "4h", "4s", 1)
	fromFloat16 = arranged("fcvtl", 0x0E217800, "4s", "4h", 1)
	toFloat16   = arranged("fcvtn", 0x0E216800, "4h", "4s", 1)
)
