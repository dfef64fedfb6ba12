package x86

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/devmath-go/devmath/num"
)

// fields are the operands of an instruction, by where they are encoded.
type fields struct {
	r, v, i   Register // in ModRM.reg, in the prefix's vvvv, and in the upper half of the immediate
	m         Operand  // in ModRM.rm: a Register, Memory, or the pool's Symbol
	writeMask Register
	immediate []byte
}

// appendInstruction encodes any instruction but a jump. The offset of a Symbol is left as zero, in the last four bytes.
// Where x86 has several encodings, it takes the one that the Go assembler does.
func appendInstruction(code []byte, in Instruction) []byte {
	switch in.Mnemonic {
	case "RET":
		return append(code, 0xC3)
	case "VZEROUPPER":
		return append(code, 0xC5, 0xF8, 0x77)
	}
	if slices.ContainsFunc(in.Operands, is[Immediate]) || in.Mnemonic == "CMPB" {
		return appendWithImmediate(code, in)
	}
	for _, o := range opcodes()[in.Mnemonic] {
		if f, ok := o.match(in.Operands); ok {
			return o.append(code, f, in)
		}
	}
	panic("x86: no encoding for" + in.String())
}

func is[T Operand](o Operand) bool {
	_, ok := o.(T)
	return ok
}

// match sorts the operands into their fields, if they fit the opcode.
func (o opcode) match(operands []Operand) (f fields, ok bool) {
	if b, ok := operands[0].(Byte); ok {
		f.immediate, operands = []byte{byte(b)}, operands[1:]
	}
	if at := len(operands) - 2; o.scheme <= evex && len(operands) == len(o.layout)+1 {
		if mask, _ := operands[at].(Register); mask.Class == Mask {
			f.writeMask, operands = mask, append(slices.Clone(operands[:at]), operands[at+1])
		}
	}
	if len(operands) != len(o.layout) {
		return f, false
	}
	for i, operand := range operands {
		register, isRegister := operand.(Register)
		switch {
		case o.layout[i] == 'm':
			f.m = operand
		case !isRegister:
			return f, false
		case o.layout[i] == 'r':
			f.r = register
		case o.layout[i] == 'v':
			f.v = register
		default:
			f.i, f.immediate = register, []byte{byte(register.Number << 4)}
		}
	}
	// The register field of a vector or mask instruction never names a general-purpose register.
	onGeneral := o.scheme == legacy || o.code >= 0xF0 && o.space != space0F
	return f, f.r.Class != General || onGeneral
}

// append encodes an instruction whose operands have been matched.
func (o opcode) append(code []byte, f fields, in Instruction) []byte {
	if f.r == (Register{}) {
		f.r.Number = int(o.digit)
	}
	// The registers in the m field: one, or the two of an address.
	base, _ := f.m.(Register)
	var index Register
	if memory, ok := f.m.(Memory); ok {
		base, index = memory.Base, memory.Index
	} else if in.Mnemonic == "KMOVW" && base.Class == General {
		o.code = 0x92
	}
	vectorBytes := max(16, f.r.Class.Bytes(), f.v.Class.Bytes(), base.Class.Bytes(), index.Class.Bytes())
	p := prefixBits{opcode: o, r: f.r.Number, v: f.v.Number, x: index.Number, b: base.Number, length: bits.TrailingZeros(uint(vectorBytes / 16))}

	hasAVX512Register := vectorBytes == 64 || max(p.r, p.v, p.x, p.b) >= 16 || f.writeMask.Class == Mask || f.r.Class == Mask
	needsEVEX := hasAVX512Register || in.Broadcast || in.Rounding != num.ToNearestEven
	offsetUnit := 1
	switch {
	case o.scheme == legacy:
		code = p.appendLegacy(code)
	case o.scheme == evex || o.scheme == either && needsEVEX:
		code, offsetUnit = p.appendEVEX(code, f, in), o.memoryBytes(vectorBytes, in.Broadcast)
	default:
		code = p.appendVEX(code)
	}
	return append(appendModRM(append(code, o.code), f.r.Number, f.m, offsetUnit), f.immediate...)
}

func (o opcode) memoryBytes(vectorBytes int, broadcast bool) int {
	switch {
	case broadcast:
		return o.lane
	case o.memory > 0:
		return o.memory
	}
	return vectorBytes >> -o.memory
}

// prefixBits are what goes into a prefix: the numbers of the registers, of which
// it holds all of v and the upper bits of the others, and the vector's length.
type prefixBits struct {
	opcode
	r, v, x, b, length int
}

// bit returns one bit of n, at another position.
func bit(n, from, to int) byte { return byte(n >> from & 1 << to) }

func flag(set bool, position int) byte {
	if set {
		return 1 << position
	}
	return 0
}

func (p prefixBits) appendLegacy(code []byte) []byte {
	if p.prefix == prefix66 {
		code = append(code, 0x66)
	}
	if rex := flag(p.wide == always, 3) | bit(p.r, 3, 2) | bit(p.x, 3, 1) | bit(p.b, 3, 0); rex != 0 {
		code = append(code, 0x40|rex)
	}
	if p.space == space0F {
		code = append(code, 0x0F)
	}
	return code
}

// VEX and EVEX store the bits of register numbers inverted.

func (p prefixBits) appendVEX(code []byte) []byte {
	last := byte(^p.v&15)<<3 | flag(p.length == 1 || p.scheme == vexLong, 2) | byte(p.prefix)
	if p.space == space0F && p.wide != always && p.x < 8 && p.b < 8 {
		return append(code, 0xC5, bit(^p.r, 3, 7)|last)
	}
	return append(code, 0xC4, bit(^p.r, 3, 7)|bit(^p.x, 3, 6)|bit(^p.b, 3, 5)|byte(p.space), flag(p.wide == always, 7)|last)
}

func (p prefixBits) appendEVEX(code []byte, f fields, in Instruction) []byte {
	// The fifth bit of a register in the m field takes the place of the index's fourth,
	// and the fifth bit of a vector of indexes takes that of v's.
	x, v := p.x|p.b>>4<<3, p.v|p.x&16
	rounds := in.Rounding != num.ToNearestEven
	if rounds {
		p.length = roundingControls[in.Rounding]
	}
	return append(code, 0x62,
		bit(^p.r, 3, 7)|bit(^x, 3, 6)|bit(^p.b, 3, 5)|bit(^p.r, 4, 4)|byte(p.space),
		flag(p.wide != never, 7)|byte(^v&15)<<3|4|byte(p.prefix),
		flag(in.Zeroing, 7)|byte(p.length)<<5|flag(in.Broadcast || rounds, 4)|bit(^v, 4, 3)|byte(f.writeMask.Number))
}

// appendModRM encodes a register and the m operand. An offset of one byte counts in the given unit.
func appendModRM(code []byte, r int, m Operand, unit int) []byte {
	const noOffset, shortOffset, longOffset, direct = 0, 1, 2, 3
	// As a base, these two numbers mean that a SIB byte follows, and, with no offset, the next instruction's address.
	const viaSIB, relative = 4, 5
	modRM := func(mode, m int) byte { return byte(mode<<6 | r&7<<3 | m&7) }
	if register, ok := m.(Register); ok {
		return append(code, modRM(direct, register.Number))
	}
	if is[Symbol](m) {
		return append(code, modRM(noOffset, relative), 0, 0, 0, 0)
	}

	a, mode := m.(Memory), longOffset
	if a.Offset == 0 && a.Base.Number&7 != relative {
		mode = noOffset
	} else if a.Offset%unit == 0 && fitsByte(a.Offset/unit) {
		mode = shortOffset
	}
	switch {
	case a.Index != Register{}:
		code = append(code, modRM(mode, viaSIB), byte(bits.TrailingZeros(uint(a.Scale))<<6|a.Index.Number&7<<3|a.Base.Number&7))
	case a.Base.Number&7 == viaSIB:
		code = append(code, modRM(mode, viaSIB), viaSIB<<3|viaSIB) // which names no index
	default:
		code = append(code, modRM(mode, a.Base.Number))
	}
	switch mode {
	case shortOffset:
		return append(code, byte(a.Offset/unit))
	case longOffset:
		return binary.LittleEndian.AppendUint32(code, uint32(a.Offset))
	}
	return code
}

func fitsByte(n int) bool { return n == int(int8(n)) }

// appendWithImmediate encodes the instructions on general-purpose registers that take a number.
// Most have a short form for a small number, or for AX.
func appendWithImmediate(code []byte, in Instruction) []byte {
	number, operands := in.Operands[0], in.Operands[1:]
	if in.Mnemonic == "CMPQ" || in.Mnemonic == "CMPB" {
		number, operands = in.Operands[1], in.Operands[:1]
	}
	n, _ := number.(Immediate)
	long := binary.LittleEndian.AppendUint32(nil, uint32(n))
	o, f := withImmediate[in.Mnemonic], fields{m: operands[0], immediate: long}
	o.scheme = legacy
	register, _ := f.m.(Register)

	switch {
	case in.Mnemonic == "MOVL":
		code = prefixBits{b: register.Number}.appendLegacy(code)
		return append(append(code, 0xB8|byte(register.Number&7)), long...)
	case in.Mnemonic == "MOVQ":
		o.code, o.wide = 0xC7, always
	case in.Mnemonic == "IMUL3Q":
		o.code, o.wide, f.r, f.immediate = 0x6B, always, operands[1].(Register), long[:1]
	case in.Mnemonic == "CMPB":
		o.code, f.immediate = 0x80, []byte{byte(number.(Byte))}
	case fitsByte(int(n)):
		o.code, f.immediate = 0x83, long[:1]
	case register == scratch:
		code = prefixBits{opcode: o}.appendLegacy(code)
		return append(append(code, o.digit<<3|5), long...)
	default:
		o.code = 0x81
	}
	return o.append(code, f, in)
}
