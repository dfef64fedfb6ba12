package x86

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// scalar is AVX2 with one element, in the low lane of each register. The other lanes hold anything.
type scalar struct {
	avx2
	indexes []tableIndex       // what the first of indexRegisters hold
	targets map[*ir.Node]Label // of the exits
}

// A tableIndex is a value modulo the length of a table.
type tableIndex struct {
	value  *ir.Node
	length int
}

var indexRegisters = []Register{general(1), general(2), general(6), general(7)}

func (m *scalar) Select(n *ir.Node, c vector.Context) vector.Selection {
	switch n.Op {
	case ir.OpLoad:
		return vector.Selection{Emit: func(o vector.Operands) {
			m.emit(moveLane(n.Size), m.parameter(n), m.operand(o.Def))
			if n.Size < n.Width.Bytes() {
				m.op("VPMOVSXDQ", nil, o.Def, o.Def)
			}
		}}
	case ir.OpStore:
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit(moveLane(n.Size), m.operand(o.Uses[0]), m.parameter(n))
		}}
	case ir.OpLookup:
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
			entry := m.constant(n.Table)
			entry.Index, entry.Scale = m.index(n, o.Uses[0]), n.Width.Bytes()
			m.emit(moveLane(n.Width.Bytes()), entry, m.operand(o.Def))
		}}
	case ir.OpSqrt, ir.OpRound:
		f, _ := m.formOf(n)
		return m.merging(f, n)
	case ir.OpResize:
		if n.Kind == ir.KindFloat {
			return m.merging(form{name: ir.ByWidth(n.Width, "VCVTSD2SS", "VCVTSS2SD")}, n)
		}
		return m.plain(form{name: ir.ByWidth(n.Width, "VMOVUPS", "VPMOVSXDQ")}, n.Width, n.Args...)
	case opExitIf:
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit("VMOVD", m.operand(o.Uses[0]), scratch)
			m.emit("TESTL", scratch, scratch)
			m.jump(n)
		}}
	case opExitBelow:
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit(spell("VMOV%", n.Width), m.operand(o.Uses[0]), scratch)
			m.emit(ir.ByWidth[Mnemonic](n.Width, "CMPL", "CMPQ"), scratch, m.constant(ir.NewTable(n.Width, n.Bits)))
			m.jump(n)
		}}
	case opExitLess, opExitLessEq, opExitUnordered:
		return vector.Selection{Uses: n.Args, Memory: []int{0}, Emit: func(o vector.Operands) {
			m.emit(ir.ByWidth[Mnemonic](n.Width, "VUCOMISS", "VUCOMISD"), m.operand(o.Uses[0]), m.operand(o.Uses[1]))
			m.jump(n)
		}}
	}
	return m.avx2.Select(n, c)
}

// jump ends an exit. A comparison of floats has set the flags as one of unsigned integers does, for its
// second operand against its first. A NaN counts as below, and also sets the parity flag.
func (m *scalar) jump(exit *ir.Node) {
	var ifHoldsOrFails [2]Mnemonic
	switch exit.Op {
	case opExitIf:
		ifHoldsOrFails = [...]Mnemonic{"JNE", "JE"}
	case opExitBelow:
		ifHoldsOrFails = [...]Mnemonic{"JCS", "JCC"}
	case opExitLess:
		ifHoldsOrFails = [...]Mnemonic{"JHI", "JLS"}
	case opExitLessEq:
		ifHoldsOrFails = [...]Mnemonic{"JCC", "JCS"}
	case opExitUnordered:
		ifHoldsOrFails = [...]Mnemonic{"JPS", "JPC"}
	}
	m.emit(ifHoldsOrFails[exit.Index], m.targets[exit])
}

// merging selects an instruction that takes its other lanes from a second
// operand. Giving it the same one twice makes it wait for nothing else.
func (m *scalar) merging(f form, n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		m.op(spell(f.name, n.Width), f.immediates, o.Uses[0], o.Uses[0], o.Def)
	}}
}

func (m *scalar) Move(dst, src vector.Place) {
	name := Mnemonic("VMOVUPS")
	if src.Where == vector.InPool {
		name = moveLane(src.Constant.Width.Bytes())
	}
	m.emit(name, m.operand(src), m.operand(dst))
}

// moveLane returns the move of 4 or 8 bytes.
func moveLane(size int) Mnemonic { return ir.ByWidth[Mnemonic](ir.Width(8*size), "VMOVSS", "VMOVSD") }

// index returns a register with the index of a look-up. Those that share an index fetch it once.
func (m *scalar) index(lookup *ir.Node, value vector.Place) Register {
	wanted := tableIndex{lookup.Args[0], lookup.Table.Len(lookup.Width)}
	if i := slices.Index(m.indexes, wanted); i >= 0 {
		return indexRegisters[i]
	}
	m.indexes = append(m.indexes[:len(m.indexes)%len(indexRegisters)], wanted)
	r := indexRegisters[len(m.indexes)-1]
	m.emit("VMOVD", m.operand(value), r)
	m.emit("ANDL", Immediate(wanted.length-1), r)
	return r
}

// parameter returns the place on the stack of a load or store. There each input and output is
// aligned to the size of its parts, and the outputs follow the inputs from a multiple of 8 bytes.
func (m *scalar) parameter(access *ir.Node) Argument {
	params, outputs := m.kernel.Params, len(m.kernel.Outputs())
	// This goes through the inputs, and then wraps around to the outputs.
	for i, offset := outputs, 0; ; i = (i + 1) % len(params) {
		p := params[i]
		align := p.Elem.PartSize()
		if i == 0 {
			align = 8
		}
		offset = (offset + align - 1) &^ (align - 1)
		switch {
		case i != access.Param:
			offset += p.Elem.Size()
		case p.Elem.Parts() == 1:
			return Argument{p.Name, offset}
		default:
			return Argument{p.Name + [...]string{"_real", "_imag"}[access.Offset], offset + access.Offset*access.Size}
		}
	}
}
