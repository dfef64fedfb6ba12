package x86

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// scalar is AVX2 with one element, in the low lane of each register. The other lanes hold anything.
type scalar struct {
	avx2
	indexes []tableIndex // what the first of indexRegisters hold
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
			m.emit(moveLane(n.Size), m.parameter(n.Param), m.operand(o.Def))
			if n.Size < n.Width.Bytes() {
				m.op("VPMOVSXDQ", nil, o.Def, o.Def)
			}
		}}
	case ir.OpStore:
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit(moveLane(n.Size), m.operand(o.Uses[0]), m.parameter(n.Param))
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
		return m.exitIf(testOf(n.Args[0]))
	case opExitAtLeast:
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit(spell("VMOV%", n.Width), m.operand(o.Uses[0]), scratch)
			m.emit(ir.ByWidth[Mnemonic](n.Width, "CMPL", "CMPQ"), scratch, m.constant(ir.NewTable(n.Width, n.Bits)))
			m.emit("JCC", unusual)
		}}
	}
	return m.avx2.Select(n, c)
}

func (m *scalar) exitIf(t test) vector.Selection {
	return vector.Selection{Uses: []*ir.Node{t.Node}, Emit: func(o vector.Operands) {
		m.emit("VMOVD", m.operand(o.Uses[0]), scratch)
		m.emit("TESTL", scratch, scratch)
		if t.negated {
			m.emit("JE", unusual)
		} else {
			m.emit("JNE", unusual)
		}
	}}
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

// parameter returns the place of an input or output on the stack. There each is
// aligned to its size, and the results follow the inputs from a multiple of 8 bytes.
func (m *scalar) parameter(wanted int) Argument {
	params, outputs := m.kernel.Params, len(m.kernel.Outputs())
	// This goes through the inputs, and then wraps around to the outputs.
	for i, offset := outputs, 0; ; i = (i + 1) % len(params) {
		align := params[i].Elem.Size()
		if i == 0 {
			align = 8
		}
		offset = (offset + align - 1) &^ (align - 1)
		if i == wanted {
			return Argument{params[i].Name, offset}
		}
		offset += params[i].Elem.Size()
	}
}
