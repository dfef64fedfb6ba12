package x86

import (
	"math/bits"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// poolCell is the alignment of tables: a cache line.
const poolCell = 64

// machine is what AVX-512 and AVX2 have in common.
type machine struct {
	target     *vector.Target
	kernel     *ir.Kernel
	convention vector.Convention
	pool       *vector.Pool
	otherPart  string // see [CompileInParts]

	code, outOfLine []Instruction
	lag             int
	streaming       []bool // by output, while stores go past the cache

	// What general-purpose registers hold for the moment. A label makes it unknown.
	offsets       vector.LaneCache
	loadedPointer vector.Scalar // in farPointer
}

// emit lists an instruction. Inlined at its many calls, it would swell every program that runs a formula.
//
//go:noinline
func (m *machine) emit(name Mnemonic, operands ...Operand) {
	m.code = append(m.code, Instruction{Mnemonic: name, Operands: operands})
}

// last returns the instruction that was listed last, so that it can be given a suffix.
func (m *machine) last() *Instruction { return &m.code[len(m.code)-1] }

// spell returns the mnemonic for a width. In the pattern, # stands for PS or PD, and % for D or Q.
func spell(pattern string, w ir.Width) Mnemonic {
	pattern = strings.Replace(pattern, "#", ir.ByWidth(w, "PS", "PD"), 1)
	return Mnemonic(strings.Replace(pattern, "%", ir.ByWidth(w, "D", "Q"), 1))
}

// sizeLetter returns the letter that mnemonics have for 1, 2, 4 or 8 bytes.
func sizeLetter(letters string, size int) string { return letters[bits.TrailingZeros(uint(size)):][:1] }

// op lists a vector instruction, with its operands in Go's order after any immediates.
func (m *machine) op(name Mnemonic, immediates []int, places ...vector.Place) {
	in := Instruction{Mnemonic: name, Operands: make([]Operand, 0, len(immediates)+len(places))}
	for _, imm := range immediates {
		in.Operands = append(in.Operands, Byte(imm))
	}
	for _, p := range places {
		if isOneLane(p) && m.target != AVX512 { // only AVX-512 can broadcast on the way
			in.Operands = append(in.Operands, m.constant(vector.Contents(p.Constant, m.target.Bytes)))
			continue
		}
		in.Operands, in.Broadcast = append(in.Operands, m.operand(p)), in.Broadcast || isOneLane(p)
	}
	m.code = append(m.code, in)
}

func (m *machine) Move(dst, src vector.Place) {
	name := Mnemonic("VMOVUPS")
	switch {
	case src.Mask:
		name = "KMOVW"
	case isOneLane(src):
		name = ir.ByWidth[Mnemonic](src.Constant.Width, "VBROADCASTSS", "VBROADCASTSD")
	}
	m.emit(name, m.operand(src), m.operand(dst))
}

// isOneLane reports whether p is a constant that the pool holds once for all lanes.
func isOneLane(p vector.Place) bool { return p.Where == vector.InPool && p.Constant.Op == ir.OpConst }

func (m *machine) operand(p vector.Place) Operand {
	switch {
	case p.Where == vector.InFrame:
		return Memory{Base: scalars[vector.FramePointer], Offset: p.Index}
	case p.Where == vector.InPool:
		return m.constant(vector.Contents(p.Constant, p.Constant.Width.Bytes()))
	case p.Mask:
		return Register{Mask, 1 + p.Index} // K0 cannot mask a write
	}
	return low(p, m.target.Bytes)
}

// constant returns the address of data in the pool.
func (m *machine) constant(data ir.Table) Memory {
	return Memory{Base: poolBase, Offset: m.pool.Offset(data, poolCell)}
}

// low returns the first 16, 32 or 64 bytes of a vector register.
func low(p vector.Place, bytes int) Register {
	return Register{XMM + Class(bits.TrailingZeros(uint(bytes/16))), p.Index}
}

// gatherFrom returns the addresses of the entries that a vector of indexes names in the table of n.
func (m *machine) gatherFrom(n *ir.Node, indexes vector.Place) Memory {
	table := Memory{Base: scratch}
	if m.convention == vector.Native {
		table = m.constant(n.Table)
	} else {
		m.emit("LEAQ", Symbol{Name: n.Table.Name()}, scratch)
	}
	table.Index, table.Scale = low(indexes, m.target.Bytes), n.Width.Bytes()
	return table
}
