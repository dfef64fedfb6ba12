package x86

import (
	"regexp"
	"slices"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

var scalarTarget = vector.Target{Bytes: 16, Vectors: 16}

// scalar is AVX2 with one element, in the low lane of each register. The other lanes hold anything.
type scalar struct {
	avx2
	signature *gotypes.Signature
	indices   []tableIndex // what the first of indexRegisters hold
}

// A tableIndex is a value modulo the length of a table.
type tableIndex struct {
	value  *ir.Node
	length int
}

var indexRegisters = []reg.GPPhysical{reg.RCX, reg.RDX, reg.RSI, reg.RDI}

// The scalar machine's operations start well after those of AVX2, which it has too.
const (
	opExitIf      = vector.OpMachine + 32 + iota // leaves if the mask Args[0] is true
	opExitAtLeast                                // leaves if Args[0] ≥ Imm, as unsigned integers
)

// lowerScalar returns the ordinary path of k, in the operations that the scalar machine selects.
func lowerScalar(k *ir.Kernel) *ir.Kernel {
	return k.Ordinary().Rewrite(lowerExit).Rewrite(func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpLookup {
			return nil
		}
		return lowerAVX2(n)
	}).Rewrite(func(n *ir.Node) *ir.Node {
		switch n.Op {
		case ir.OpBitcast:
			return n.Args[0]
		case ir.OpConst: // needs no broadcast, so it can be an operand in memory
			return vector.Constant(n, ir.NewTable(n.Width, n.Imm))
		}
		return nil
	})
}

func lowerExit(n *ir.Node) *ir.Node {
	if n.Op != ir.OpExit {
		return nil
	}
	if test, opposite := underNot(n.Args[0]); opposite == 1 && test.Op == ir.OpULess && test.Args[1].Op == ir.OpConst {
		return ir.Build(opExitAtLeast, ir.KindNone, int(test.Args[1].Imm), test.Args[0])
	}
	return ir.Build(opExitIf, ir.KindNone, 0, n.Args[0])
}

func (m *scalar) Select(n *ir.Node, c vector.Context) vector.Inst {
	switch n.Op {
	case ir.OpLoad:
		return vector.Inst{Emit: func(o vector.Operands) {
			m.emit(moveLane(m.kernel.Params[n.Param].Elem.Width()), m.argument(n), m.operand(o.Def))
			if m.kernel.Params[n.Param].Elem.Width() < n.Width {
				m.op("VPMOVSXDQ", nil, o.Def, o.Def)
			}
		}}
	case ir.OpStore:
		return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit(moveLane(m.kernel.Params[n.Param].Elem.Width()), m.operand(o.Uses[0]), m.argument(n))
		}}
	case ir.OpLookup:
		return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
			table := m.constant(n, n.Table).Idx(m.index(n, o.Uses[0]), uint8(n.Width.Bytes()))
			m.emit(moveLane(n.Width), table, m.operand(o.Def))
		}}
	case ir.OpSqrt, ir.OpRound:
		f, _ := commonForm(n, "VROUND#")
		return m.merging(f, n)
	case ir.OpResize:
		if n.Kind == ir.KindFloat {
			return m.merging(form{name: ir.ByWidth(n.Width, "VCVTSD2SS", "VCVTSS2SD")}, n)
		}
		return m.plain(form{name: ir.ByWidth(n.Width, "VMOVUPS", "VPMOVSXDQ")}, n.Width, n.Args...)
	case opExitIf:
		mask, opposite := underNot(n.Args[0])
		return vector.Inst{Uses: []*ir.Node{mask}, Emit: func(o vector.Operands) {
			m.emit("VMOVD", m.operand(o.Uses[0]), scratch)
			m.emit("TESTL", scratch, scratch)
			m.emit([]string{"JNE", "JE"}[opposite], operand.LabelRef(unusual))
		}}
	case opExitAtLeast:
		return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit(spell("VMOV%", n.Width), m.operand(o.Uses[0]), scratch)
			m.emit(ir.ByWidth(n.Width, "CMPL", "CMPQ"), scratch, m.constant(n, ir.NewTable(n.Width, n.Imm)))
			m.emit("JCC", operand.LabelRef(unusual))
		}}
	}
	return m.avx2.Select(n, c)
}

// merging returns an instruction that takes its other lanes from a second
// operand. Giving it the same one makes it wait for nothing else.
func (m *scalar) merging(f form, n *ir.Node) vector.Inst {
	return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
		m.op(spell(f.name, n.Width), f.immediates, o.Uses[0], o.Uses[0], o.Def)
	}}
}

func (m *scalar) Move(dst, src vector.Place) {
	name := "VMOVUPS"
	if src.Where == vector.InPool {
		name = moveLane(src.Constant.Width)
	}
	m.emit(name, m.operand(src), m.operand(dst))
}

func moveLane(w ir.Width) string { return ir.ByWidth(w, "VMOVSS", "VMOVSD") }

// index returns a register with the index of a look-up. Those that share an index fetch it once.
func (m *scalar) index(lookup *ir.Node, value vector.Place) reg.Register {
	wanted := tableIndex{lookup.Args[0], lookup.Table.Len(lookup.Width)}
	if i := slices.Index(m.indices, wanted); i >= 0 {
		return indexRegisters[i]
	}
	m.indices = append(m.indices[:len(m.indices)%len(indexRegisters)], wanted)
	r := indexRegisters[len(m.indices)-1]
	m.emit("VMOVD", m.operand(value), r)
	m.emit("ANDL", operand.I32(wanted.length-1), r)
	return r
}

// constant returns the address of data that n needs.
func (m *scalar) constant(n *ir.Node, data ir.Table) operand.Mem {
	return m.operand(vector.Place{Where: vector.InPool, Constant: vector.Constant(n, data)}).(operand.Mem)
}

// argument returns the address of what a load or store names.
func (m *scalar) argument(n *ir.Node) operand.Mem {
	p := m.kernel.Params[n.Param]
	list := map[bool]*gotypes.Tuple{false: m.signature.Params(), true: m.signature.Results()}[p.Output]
	basic, err := list.Lookup(p.Name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

var packedArithmetic = regexp.MustCompile(`^(V(?:ADD|SUB|MUL|DIV|SQRT|ROUND|MIN|MAX|CMP|FN?M\w+))P([SD])$`)

// confineArithmetic keeps it to the low lane, as a subnormal in another could slow it.
func (m *scalar) confineArithmetic() {
	for _, inst := range m.function.Instructions() {
		inst.Opcode = packedArithmetic.ReplaceAllString(inst.Opcode, "${1}S$2")
	}
}
